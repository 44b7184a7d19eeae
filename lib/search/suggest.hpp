// Suggests other queries. Each suggestion has matches, and uses only the words of live documents.
// There are no suggestions unless all indexes are embedded.
#pragma once

#include "search/engine.hpp"

namespace ds {

// For a query without matches, returns the query with its spelling corrected, or else with fewer
// words.
std::optional<std::string> did_you_mean(const Engine& engine, std::string_view text,
                                        const SearchOptions& options);

// Returns the query with its last word completed in several ways, the commonest word first.
std::vector<std::string> completions(const Engine& engine, std::string_view text,
                                     const SearchOptions& options);

}  // namespace ds
