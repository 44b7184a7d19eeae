#include "text/charset.hpp"

#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>

#include <array>
#include <mutex>

#include "base/error.hpp"
#include "base/owner.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"

namespace ds {
namespace {

struct Encoding {
    Charset charset;
    std::string_view other_labels;
};

constexpr auto encodings = std::to_array<Encoding>({
    {utf8_charset, "utf8 unicode-1-1-utf-8 unicode11utf8 unicode20utf8 x-unicode20utf8"},
    {western_charset,
     "ansi_x3.4-1968 ascii cp1252 cp819 csisolatin1 ibm819 iso-8859-1 iso-ir-100 iso8859-1 "
     "iso88591 iso_8859-1 iso_8859-1:1987 l1 latin1 us-ascii x-cp1252 x-user-defined"},
    {{"utf-16le", "UTF-16LE"}, "csunicode iso-10646-ucs-2 ucs-2 unicode unicodefeff utf-16"},
    {{"utf-16be", "UTF-16BE"}, "unicodefffe"},
    {{"ibm866", "ibm-866"}, "866 cp866 csibm866"},
    {{"iso-8859-2", "ISO-8859-2"},
     "csisolatin2 iso-ir-101 iso8859-2 iso88592 iso_8859-2 iso_8859-2:1987 l2 latin2"},
    {{"iso-8859-3", "ISO-8859-3"},
     "csisolatin3 iso-ir-109 iso8859-3 iso88593 iso_8859-3 iso_8859-3:1988 l3 latin3"},
    {{"iso-8859-4", "ISO-8859-4"},
     "csisolatin4 iso-ir-110 iso8859-4 iso88594 iso_8859-4 iso_8859-4:1988 l4 latin4"},
    {{"iso-8859-5", "ISO-8859-5"},
     "csisolatincyrillic cyrillic iso-ir-144 iso8859-5 iso88595 iso_8859-5 iso_8859-5:1988"},
    {{"iso-8859-6", "ISO-8859-6"},
     "arabic asmo-708 csiso88596e csiso88596i csisolatinarabic ecma-114 iso-8859-6-e "
     "iso-8859-6-i iso-ir-127 iso8859-6 iso88596 iso_8859-6 iso_8859-6:1987"},
    {{"iso-8859-7", "ISO-8859-7"},
     "csisolatingreek ecma-118 elot_928 greek greek8 iso-ir-126 iso8859-7 iso88597 iso_8859-7 "
     "iso_8859-7:1987 sun_eu_greek"},
    {{"iso-8859-8", "ISO-8859-8"},
     "csiso88598e csisolatinhebrew hebrew iso-8859-8-e iso-ir-138 iso8859-8 iso88598 iso_8859-8 "
     "iso_8859-8:1988 visual"},
    {{"iso-8859-8-i", "ISO-8859-8"}, "csiso88598i logical"},
    {{"iso-8859-10", "ISO-8859-10"}, "csisolatin6 iso-ir-157 iso8859-10 iso885910 l6 latin6"},
    {{"iso-8859-13", "ISO-8859-13"}, "iso8859-13 iso885913"},
    {{"iso-8859-14", "ISO-8859-14"}, "iso8859-14 iso885914"},
    {{"iso-8859-15", "ISO-8859-15"}, "csisolatin9 iso8859-15 iso885915 iso_8859-15 l9"},
    {{"koi8-r", "KOI8-R"}, "cskoi8r koi koi8 koi8_r"},
    {{"koi8-u", "KOI8-U"}, "koi8-ru"},
    {{"macintosh", "macintosh"}, "csmacintosh mac x-mac-roman"},
    {{"windows-874", "windows-874"}, "dos-874 iso-8859-11 iso8859-11 iso885911 tis-620"},
    {{"windows-1250", "windows-1250"}, "cp1250 x-cp1250"},
    {{"windows-1251", "windows-1251"}, "cp1251 x-cp1251"},
    {{"windows-1253", "windows-1253"}, "cp1253 x-cp1253"},
    {{"windows-1254", "windows-1254"},
     "cp1254 csisolatin5 iso-8859-9 iso-ir-148 iso8859-9 iso88599 iso_8859-9 iso_8859-9:1989 l5 "
     "latin5 x-cp1254"},
    {{"windows-1255", "windows-1255"}, "cp1255 x-cp1255"},
    {{"windows-1256", "windows-1256"}, "cp1256 x-cp1256"},
    {{"windows-1257", "windows-1257"}, "cp1257 x-cp1257"},
    {{"windows-1258", "windows-1258"}, "cp1258 x-cp1258"},
    {{"x-mac-cyrillic", "x-mac-cyrillic"}, "x-mac-ukrainian"},
    {{"gbk", "gb18030"},
     "chinese csgb2312 csiso58gb231280 gb2312 gb_2312 gb_2312-80 iso-ir-58 x-gbk"},
    {{"gb18030", "gb18030"}, ""},
    {{"big5", "Big5-HKSCS"}, "big5-hkscs cn-big5 csbig5 x-x-big5"},
    {{"euc-jp", "EUC-JP"}, "cseucpkdfmtjapanese x-euc-jp"},
    {{"iso-2022-jp", "ISO-2022-JP"}, "csiso2022jp"},
    {{"shift_jis", "Shift_JIS"}, "csshiftjis ms932 ms_kanji shift-jis sjis windows-31j x-sjis"},
    {{"euc-kr", "windows-949"},
     "cseuckr csksc56011987 iso-ir-149 korean ks_c_5601-1987 ks_c_5601-1989 ksc5601 ksc_5601 "
     "windows-949"},
});

using Converter = Owner<UConverter, ucnv_close>;

Converter open_converter(Charset charset) {
    UErrorCode status = U_ZERO_ERROR;
    Converter converter(ucnv_open(charset.converter, &status));
    if (U_FAILURE(status) != 0) {
        fail("ICU has no converter for {}: {}", charset.name, u_errorName(status));
    }
    return converter;
}

// Writes U+FFFD for an invalid sequence and counts the error. ICU's own callback writes U+001A for
// some charsets, and does not count errors.
void replace_and_count(const void* context, UConverterToUnicodeArgs* args, const char* /*bytes*/,
                       int32_t /*size*/, UConverterCallbackReason reason, UErrorCode* status) {
    if (reason <= UCNV_IRREGULAR) {
        const UChar replacement = replacement_character;
        ++const_cast<Decoded*>(static_cast<const Decoded*>(context))->errors;
        *status = U_ZERO_ERROR;
        ucnv_cbToUWriteUChars(args, &replacement, 1, 0, status);
    }
}

// `growth` is the largest number of output bytes that one input byte can produce.
std::string convert(std::string_view bytes, const Converter& from, const Converter& to,
                    size_t growth) {
    std::string out(growth * bytes.size() + 8, '\0');
    char* target = out.data();
    const char* source = bytes.empty() ? "" : bytes.data();
    UErrorCode status = U_ZERO_ERROR;
    ucnv_convertEx(to.get(), from.get(), &target, target + out.size(), &source,
                   source + bytes.size(), nullptr, nullptr, nullptr, nullptr, 1, 1, &status);
    if (U_FAILURE(status) != 0) {
        fail("cannot convert text: {}", u_errorName(status));
    }
    out.resize(static_cast<size_t>(target - out.data()));
    return out;
}

}  // namespace

std::optional<Charset> find_charset(std::string_view label) {
    const std::string wanted = lowered(trim(label));
    if (wanted.empty()) {
        return std::nullopt;
    }
    for (const Encoding& encoding : encodings) {
        if (encoding.charset.name == wanted ||
            std::ranges::count(split(encoding.other_labels, " "), wanted) > 0) {
            return encoding.charset;
        }
    }
    return std::nullopt;
}

std::optional<Charset> find_any_charset(std::string_view label) {
    // ICU's cp949 is IBM's table, but people mean Microsoft's.
    const std::string wanted = lowered(trim(label));
    if (const auto charset = find_charset(wanted == "cp949" ? "euc-kr" : wanted)) {
        return charset;
    }
    UErrorCode status = U_ZERO_ERROR;
    const char* converter = wanted.empty() ? nullptr : ucnv_getAlias(wanted.c_str(), 0, &status);
    if (converter == nullptr || !Converter(ucnv_open(converter, &status))) {
        return std::nullopt;
    }
    const char* standard = ucnv_getStandardName(converter, "IANA", &status);

    // A Charset does not own its name.
    static std::mutex mutex;
    static StringSet names;
    const std::lock_guard lock(mutex);
    return Charset{*names.insert(lowered(standard == nullptr ? converter : standard)).first,
                   converter};
}

std::optional<Charset> take_bom(std::string_view& bytes) {
    using namespace std::string_view_literals;
    using Mark = std::pair<std::string_view, std::string_view>;
    for (const auto& [mark, label] :
         {Mark{"\xEF\xBB\xBF", "utf-8"}, Mark{"\xFF\xFE\0\0"sv, "utf-32le"},
          Mark{"\0\0\xFE\xFF"sv, "utf-32be"}, Mark{"\xFF\xFE", "utf-16le"},
          Mark{"\xFE\xFF", "utf-16be"}}) {
        if (bytes.starts_with(mark)) {
            bytes.remove_prefix(mark.size());
            return find_any_charset(label);
        }
    }
    return std::nullopt;
}

Decoded decode(std::string_view bytes, Charset charset) {
    Decoded decoded;
    const Converter from = open_converter(charset);
    UErrorCode status = U_ZERO_ERROR;
    ucnv_setToUCallBack(from.get(), replace_and_count, &decoded, nullptr, nullptr, &status);
    decoded.text = convert(bytes, from, open_converter(utf8_charset), 3);
    return decoded;
}

std::string encode_for_query(std::string_view text, Charset charset) {
    if (charset.name.starts_with("utf-")) {
        return std::string(text);
    }
    return convert(text, open_converter(utf8_charset), open_converter(charset), 8);
}

}  // namespace ds
