// Other queries to offer. Each has matches, and uses only the words of live documents.
// There are none unless all indexes are embedded.
#pragma once

#include "search/engine.hpp"

namespace ds {

// For a query without matches: with its spelling mended, or else with a word less.
std::optional<std::string> did_you_mean(const Engine& engine, std::string_view text,
                                        const SearchOptions& options);

// The query with its last word finished, the commonest word first.
std::vector<std::string> completions(const Engine& engine, std::string_view text,
                                     const SearchOptions& options);

}  // namespace ds
