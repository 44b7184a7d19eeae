// Provides operations on ASCII text that do not depend on the locale.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstring>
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

// Returns the value of a hexadecimal digit, or -1 for any other character.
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

// Like ==, but faster for short words, because it does not call memcmp.
constexpr bool is_same_word(std::string_view a, std::string_view b) {
    return a.size() == b.size() && std::mismatch(a.begin(), a.end(), b.begin()).first == a.end();
}

constexpr bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words,
                               [&](std::string_view one) { return is_same_word(word, one); });
}

size_t find_nocase(std::string_view text, std::string_view part, size_t from = 0);
std::string lowered(std::string_view text);

inline std::string_view trim(std::string_view text) {
    while (!text.empty() && is_space(text.front())) {
        text.remove_prefix(1);
    }
    while (!text.empty() && is_space(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

std::string_view without_bom(std::string_view text);

// Returns the text before and the text after the first separator. If there is no separator, the
// second part is empty.
inline std::pair<std::string_view, std::string_view> cut(std::string_view text, char separator) {
    const size_t at = text.find(separator);
    if (at == std::string_view::npos) {
        return {text, {}};
    }
    return {text.substr(0, at), text.substr(at + 1)};
}

// Splits the text at any of the separator characters, and leaves out empty parts.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

std::string join(std::span<const std::string> parts, std::string_view separator);

std::string replaced(std::string_view text, std::string_view from, std::string_view to);

// Returns how many edits turn `a` into `b`. An edit adds, removes or changes a character, or swaps
// two neighbours.
size_t edit_distance(std::u32string_view a, std::u32string_view b);

// Returns the word as one shell argument, in quotes if it needs them.
std::string shell_word(std::string_view word);

// Returns a count with its noun, such as "1 document" or "2 documents".
std::string counted(size_t count, std::string_view noun);

// Parses the whole text as a number. Returns nothing if that fails.
template <class Number>
std::optional<Number> to_number(std::string_view text) {
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) {
        return std::nullopt;
    }
    return value;
}

// Returns the length in bytes of the prefix that `a` and `b` share.
inline size_t common_prefix(std::string_view a, std::string_view b) {
    constexpr size_t step = 8;
    const size_t most = std::min(a.size(), b.size());
    size_t size = 0;
    while (size + step <= most && std::memcmp(a.data() + size, b.data() + size, step) == 0) {
        size += step;
    }
    while (size < most && a[size] == b[size]) {
        ++size;
    }
    return size;
}

// Parses a size such as 4096, 512K, 64M or 1G into bytes. Returns nothing if it is malformed.
std::optional<size_t> parse_size(std::string_view text);

struct StringHash {
    using is_transparent = void;
    size_t operator()(std::string_view text) const { return std::hash<std::string_view>()(text); }
};

template <class Value>
using StringMap = std::unordered_map<std::string, Value, StringHash, std::equal_to<>>;
using StringSet = std::unordered_set<std::string, StringHash, std::equal_to<>>;

}  // namespace ds
