// Makes one hit of a document and its copies and translations, and chooses which of them to show.
#pragma once

#include "search/engine.hpp"

namespace ds {

// A hit lists at most this many copies, and at most this many translations.
constexpr size_t most_listed_relatives = 100;

// Returns the hits that the options ask for, in order. They are not yet finished.
std::vector<Hit> folded_hits(Search& search, const SearchOptions& options);

}  // namespace ds
