// Classifies characters for word splitting, and finds where words end in scripts without spaces.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace ds {

// Replaces a hyphen at the end of a printed line, which may or may not belong to the word. A search
// then finds both the whole word and its two parts. The character is U+2063, which is invisible.
constexpr std::string_view doubtful_hyphen = "\u2063";

// The kinds from `ideograph` on are indexed one character at a time.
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

// Returns the kind of the word's first character.
Character kind_of(std::string_view word);

constexpr bool stands_alone(Character kind) {
    return kind >= Character::ideograph;
}

constexpr bool is_chinese_or_japanese(Character kind) {
    return kind == Character::ideograph || kind == Character::kana;
}

// Returns the byte offsets at which words end according to ICU's dictionaries, in ascending order.
std::vector<size_t> word_ends(std::string_view text);

}  // namespace ds
