// The encodings of the WHATWG Encoding Standard, by their labels, and their conversion.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ds {

struct Charset {
    std::string_view name;  // the standard's, in lower case
    const char* converter;  // ICU's name for the same table

    bool operator==(const Charset& other) const { return name == other.name; }
};

inline constexpr Charset utf8_charset{"utf-8", "UTF-8"};
inline constexpr Charset western_charset{"windows-1252", "windows-1252"};

// Only the standard's labels count; ICU alone would also take UTF-7 and EBCDIC.
std::optional<Charset> find_charset(std::string_view label);

// A declaration that could be read as ASCII cannot truly stand in UTF-16, and means UTF-8.
inline Charset as_self_declared(Charset charset) {
    return charset.name.starts_with("utf-16") ? utf8_charset : charset;
}

// Removes a byte order mark and returns the charset that it declares.
std::optional<Charset> take_bom(std::string_view& bytes);

struct Decoded {
    std::string text;
    size_t errors = 0;  // byte sequences that became U+FFFD
};

Decoded decode(std::string_view bytes, Charset charset);

// UTF-8 text in the charset, as a browser writes the query of a link on such a page.
std::string encode_for_query(std::string_view text, Charset charset);

}  // namespace ds
