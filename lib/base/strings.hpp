// Operations on ASCII text that do not depend on the locale.
#pragma once

#include <algorithm>
#include <charconv>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

namespace ds {

constexpr bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

constexpr bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

constexpr char to_lower(char c) {
    return is_upper(c) ? static_cast<char>(c + ('a' - 'A')) : c;
}

constexpr bool is_alpha(char c) {
    return to_lower(c) >= 'a' && to_lower(c) <= 'z';
}

constexpr bool is_alnum(char c) {
    return is_alpha(c) || is_digit(c);
}

constexpr bool is_space(char c) {
    return c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f';
}

constexpr bool is_ascii(char c) {
    return static_cast<unsigned char>(c) < 0x80;
}

// The value of a hexadecimal digit, or -1.
constexpr int hex_value(char c) {
    if (is_digit(c)) {
        return c - '0';
    }
    return to_lower(c) >= 'a' && to_lower(c) <= 'f' ? to_lower(c) - 'a' + 10 : -1;
}

constexpr bool equals_nocase(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b, {}, to_lower, to_lower);
}

constexpr bool starts_with_nocase(std::string_view text, std::string_view prefix) {
    return equals_nocase(text.substr(0, prefix.size()), prefix);
}

constexpr bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

constexpr bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

size_t find_nocase(std::string_view text, std::string_view part, size_t from = 0);
std::string lowered(std::string_view text);
std::string_view trim(std::string_view text);
std::string_view without_bom(std::string_view text);

// What stands before the first separator and what stands after it, which is empty without one.
std::pair<std::string_view, std::string_view> cut(std::string_view text, char separator);

// The non-empty parts between any of the separators.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

std::string join(std::span<const std::string> parts, std::string_view separator);

std::string replaced(std::string_view text, std::string_view from, std::string_view to);

// How many characters must be added, removed, changed or swapped with their neighbour.
size_t edit_distance(std::u32string_view a, std::u32string_view b);

// The word as a shell takes it, in quotes if it needs them.
std::string shell_word(std::string_view word);

// "1 document", "2 documents".
std::string counted(size_t count, std::string_view noun);

// The number that the whole text spells.
template <class Number>
std::optional<Number> to_number(std::string_view text) {
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) {
        return std::nullopt;
    }
    return value;
}

// How many bytes both start with.
inline size_t common_prefix(std::string_view a, std::string_view b) {
    return static_cast<size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
}

// Bytes from a count such as 4096, 512K, 64M or 1G.
std::optional<size_t> parse_size(std::string_view text);

struct StringHash {
    using is_transparent = void;
    size_t operator()(std::string_view text) const { return std::hash<std::string_view>()(text); }
};

template <class Value>
using StringMap = std::unordered_map<std::string, Value, StringHash, std::equal_to<>>;
using StringSet = std::unordered_set<std::string, StringHash, std::equal_to<>>;

}  // namespace ds
