// Removes the differences between spellings of one word.
#pragma once

#include <string>
#include <string_view>

namespace ds {

// Longer words are cut to this many bytes.
constexpr size_t longest_word = 64;

// Without differences of case, width and composition.
std::string fold_case(std::string_view word);

// Takes the accents off what fold_case() gave, and cuts it to longest_word.
std::string fold_accents(std::string_view word);

inline std::string fold(std::string_view word) {
    return fold_accents(fold_case(word));
}

}  // namespace ds
