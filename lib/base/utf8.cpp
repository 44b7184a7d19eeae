#include "base/utf8.hpp"

#include <algorithm>

#include <unicode/utf8.h>

#include <algorithm>
#include <array>

#include "base/scan.hpp"

namespace ds {

char32_t next_code_point(std::string_view text, size_t& at) {
    UChar32 code = 0;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"  // within ICU's macro
    U8_NEXT_OR_FFFD(text, at, text.size(), code);
#pragma GCC diagnostic pop
    return static_cast<char32_t>(code);
}

void append_code_point(std::string& text, char32_t code) {
    std::array<char, U8_MAX_LENGTH> bytes{};
    size_t length = 0;
    U8_APPEND_UNSAFE(bytes, length, code);
    text.append(bytes.data(), length);
}

std::u32string code_points(std::string_view text) {
    std::u32string codes;
    for (size_t at = 0; at < text.size();) {
        codes += next_code_point(text, at);
    }
    return codes;
}

size_t count_code_points(std::string_view text) {
    return text.size() - static_cast<size_t>(std::ranges::count_if(text, is_continuation));
}

std::string_view utf8_prefix(std::string_view text, size_t bytes) {
    while (bytes > 0 && bytes < text.size() && is_continuation(text[bytes])) {
        --bytes;
    }
    return text.substr(0, bytes);
}

std::string valid_utf8(std::string_view text) {
    std::string result;
    result.reserve(text.size());
    for (size_t at = 0; at < text.size();) {
        append_code_point(result, next_code_point(text, at));
    }
    return result;
}

bool is_printable_ascii(std::string_view text) {
    return find_non_ascii(text, 0) == text.size() &&
           find_below_or_any<' ', '\x7F'>(text, 0) == text.size();
}

std::string printable(std::string_view text) {
    if (is_printable_ascii(text)) {
        return std::string(text);
    }
    std::string result;
    for (size_t at = 0; at < text.size();) {
        const char32_t code = next_code_point(text, at);
        if (code == '\n' || code == '\t' || code == '\r') {
            result += ' ';
        } else {
            // The last two make the text after them run in the other direction.
            const bool control =
                code < 0x20 || (code >= 0x7F && code < 0xA0) || code == 0x202D || code == 0x202E;
            append_code_point(result, control ? replacement_character : code);
        }
    }
    return result;
}

}  // namespace ds
