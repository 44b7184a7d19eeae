// Looks up the encodings of the WHATWG Encoding Standard by label, and converts text between them
// and UTF-8.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ds {

struct Charset {
    std::string_view name;  // the standard name, in lower case
    const char* converter;  // ICU's name for the same table

    bool operator==(const Charset& other) const { return name == other.name; }
};

inline constexpr Charset utf8_charset{"utf-8", "UTF-8"};
inline constexpr Charset dos_charset{"ibm437", "ibm-437"};
inline constexpr Charset western_charset{"windows-1252", "windows-1252"};

// Returns nothing unless the standard defines the label. ICU would also accept UTF-7 and EBCDIC.
std::optional<Charset> find_charset(std::string_view label);

// Also accepts every other name that ICU knows, such as cp850. This is for mail and for the
// operator's own settings.
std::optional<Charset> find_any_charset(std::string_view label);

// Corrects a charset that a document declares in its own text. If the declaration could be read as
// ASCII, the document cannot be UTF-16, so a claim of UTF-16 means UTF-8.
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

// Converts UTF-8 text to the charset, as a browser does for a link's query on a page in that
// charset.
std::string encode_for_query(std::string_view text, Charset charset);

}  // namespace ds
