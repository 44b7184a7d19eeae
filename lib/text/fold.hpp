// Removes the differences between spellings of one word.
#pragma once

#include <string>
#include <string_view>

namespace ds {

// Longer words are cut to this many bytes.
constexpr size_t longest_word = 64;

// Removes differences of case, width and Unicode composition. Keeps accents.
std::string fold_case(std::string_view word);

// Removes the accents from a result of fold_case(), and cuts the word to longest_word bytes.
std::string fold_accents(std::string_view word);

inline std::string fold(std::string_view word) {
    return fold_accents(fold_case(word));
}

}  // namespace ds
