// Other queries to offer. Each has matches, and uses only the words of live documents.
#pragma once

#include "search/searcher.hpp"

namespace ds {

// For a query without matches: with its spelling mended, or else with a word less.
std::optional<std::string> did_you_mean(const Searcher& searcher, std::string_view text,
                                        const SearchOptions& options);

// The query with its last word finished, the commonest word first.
std::vector<std::string> completions(const Searcher& searcher, std::string_view text,
                                     const SearchOptions& options);

}  // namespace ds
