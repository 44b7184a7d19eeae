// Folds words and reduces them to their Snowball stems.
#pragma once

#include <libstemmer.h>

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/owner.hpp"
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

class Analyser {
public:
    Analysis analyse(std::string_view spelling, Language language);

    // Returns the stem of a word of a query, followed by the other stems that the word has if its
    // accents were left out.
    std::vector<std::string> stems(std::string_view spelling, Language language);

private:
    std::string_view stem(std::string_view word, std::string_view algorithm);

    std::map<std::string_view, Owner<sb_stemmer, sb_stemmer_delete>> stemmers_;
};

}  // namespace ds
