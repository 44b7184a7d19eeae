#include "base/compress.hpp"

#include <zstd.h>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/owner.hpp"

namespace ds {
namespace {

constexpr char plain_tag = 0;
constexpr char zstd_tag = 1;

// For fewer bytes, setting up zstd's tables costs more time than the saved space is worth.
constexpr size_t smallest_compressed = 768;
constexpr size_t largest_original = size_t{1} << 31;
constexpr int level = 1;

}  // namespace

std::string to_blob(std::string_view bytes) {
    if (bytes.size() < smallest_compressed) {
        std::string blob;
        blob.reserve(bytes.size() + 1);
        blob += plain_tag;
        blob += bytes;
        return blob;
    }

    thread_local const Owner<ZSTD_CCtx, ZSTD_freeCCtx> context(ZSTD_createCCtx());
    std::string blob(1 + ZSTD_compressBound(bytes.size()), zstd_tag);
    const size_t size = ZSTD_compressCCtx(context.get(), blob.data() + 1, blob.size() - 1,
                                          bytes.data(), bytes.size(), level);
    if (ZSTD_isError(size) != 0) {
        fail("cannot compress: {}", ZSTD_getErrorName(size));
    }
    blob.resize(1 + size);
    return blob;
}

bool is_compressed(std::string_view blob) {
    return blob.starts_with(zstd_tag);
}

size_t original_size(std::string_view blob) {
    return is_compressed(blob)
               ? std::min<size_t>(ZSTD_getFrameContentSize(blob.data() + 1, blob.size() - 1),
                                  largest_original)
               : blob.size();
}

std::string_view from_blob(std::string_view blob, std::string& buffer) {
    if (blob.starts_with(plain_tag)) {
        return blob.substr(1);
    }
    if (!is_compressed(blob)) {
        malformed_data();
    }

    const std::string_view frame = blob.substr(1);
    const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    if (size > largest_original) {
        malformed_data();
    }
    if (buffer.size() < size) {
        buffer.resize(size);
    }
    thread_local const Owner<ZSTD_DCtx, ZSTD_freeDCtx> context(ZSTD_createDCtx());
    if (ZSTD_decompressDCtx(context.get(), buffer.data(), size, frame.data(), frame.size()) !=
        size) {
        malformed_data();
    }
    return {buffer.data(), size};
}

}  // namespace ds
