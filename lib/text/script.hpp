// What a character is to the splitting of words, and where the words of spaceless scripts end.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace ds {

// Stands in a word for a hyphen at the end of a printed line, which may or may not belong to it.
// The word is then found whole and by its two parts. It is U+2063, which no font shows.
constexpr std::string_view doubtful_hyphen = "\u2063";

// Those from `ideograph` on are indexed a character at a time.
enum class Character : uint8_t {
    separator,
    mark,  // belongs to the character before it
    letter,
    ideograph,
    kana,
    hangul,
    thai,  // also Lao, Khmer and Myanmar
};

Character kind_of(char32_t code);

// Of the first character.
Character kind_of(std::string_view word);

constexpr bool stands_alone(Character kind) {
    return kind >= Character::ideograph;
}

constexpr bool is_chinese_or_japanese(Character kind) {
    return kind == Character::ideograph || kind == Character::kana;
}

// The rising byte offsets at which ICU's dictionaries end a word.
std::vector<size_t> word_ends(std::string_view text);

}  // namespace ds
