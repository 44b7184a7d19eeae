#include "extract/mail/signed_data.hpp"

#include <openssl/cms.h>

#include "base/lazy.hpp"
#include "base/owner.hpp"

namespace ds {
namespace crypto {

DS_LAZY("libcrypto.so.3", d2i_, CMS_ContentInfo);
DS_LAZY("libcrypto.so.3", CMS_, ContentInfo_free);
DS_LAZY("libcrypto.so.3", CMS_, get0_content);
DS_LAZY("libcrypto.so.3", CMS_, get0_type);
DS_LAZY("libcrypto.so.3", OBJ_, obj2nid);
DS_LAZY("libcrypto.so.3", ASN1_STRING_, get0_data);
DS_LAZY("libcrypto.so.3", ASN1_STRING_, length);

}  // namespace crypto

std::optional<std::string> signed_content(std::string_view bytes) {
    const auto* start = reinterpret_cast<const unsigned char*>(bytes.data());
    const Owner<CMS_ContentInfo, crypto::ContentInfo_free> info(
        crypto::CMS_ContentInfo(nullptr, &start, std::ssize(bytes)));
    if (!info || crypto::obj2nid(crypto::get0_type(info.get())) != NID_pkcs7_signed) {
        return std::nullopt;
    }
    ASN1_OCTET_STRING** content = crypto::get0_content(info.get());
    if (content == nullptr || *content == nullptr) {
        return "";
    }
    return std::string(reinterpret_cast<const char*>(crypto::get0_data(*content)),
                       static_cast<size_t>(crypto::length(*content)));
}

}  // namespace ds
