// Relates the forms of a word where its stem alone does not. Some stemmers need accents that people
// leave out, and some give a noun's singular and plural different stems.
#pragma once

#include <string>
#include <vector>

#include "text/language.hpp"

namespace ds {

// Returns the folded word, followed by guesses at its plural or singular.
std::vector<std::string> kindred_spellings(std::string_view word, Language language);

// Returns the folded word with each set of accents that its ending may have lost.
std::vector<std::string> accented_spellings(std::string_view word, Language language);

}  // namespace ds
