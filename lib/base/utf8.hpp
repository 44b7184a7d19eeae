// Reads and writes the code points of UTF-8 text, and makes text safe for a terminal.
#pragma once

#include <string>
#include <string_view>

namespace ds {

constexpr char32_t replacement_character = 0xFFFD;
constexpr std::string_view replacement_utf8 = "\xEF\xBF\xBD";

constexpr bool is_continuation(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

// Reads the code point at `at` and moves past it. Invalid bytes read as U+FFFD.
char32_t next_code_point(std::string_view text, size_t& at);
void append_code_point(std::string& text, char32_t code);
size_t count_code_points(std::string_view text);
std::u32string code_points(std::string_view text);

// Returns the longest prefix of at most `bytes` bytes that does not split a character.
std::string_view utf8_prefix(std::string_view text, size_t bytes);

// Returns the text with invalid bytes replaced by U+FFFD.
std::string valid_utf8(std::string_view text);

bool is_printable_ascii(std::string_view text);

// Like valid_utf8(), but also replaces control characters, which a terminal would obey.
std::string printable(std::string_view text);

}  // namespace ds
