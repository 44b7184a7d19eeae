// Folds words and reduces them to their Snowball stems.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "text/language.hpp"

namespace ds {

// Increase this whenever the same text would give different terms. Every index is then rebuilt.
constexpr uint32_t analyser_version = 1;

struct Analysis {
    std::string word;  // folded
    std::string stem;
};

// Returns true if words of the language are stemmed before their accents are removed. One folded
// word can then have several stems.
constexpr bool stems_with_accents(Language language) {
    return language != Language::none && language != Language::english;
}

Analysis analyse(std::string_view spelling, Language language);

// Returns the stem of a word of a query, followed by the other stems that the word has if its
// accents were left out.
std::vector<std::string> stems_of(std::string_view spelling, Language language);

}  // namespace ds
