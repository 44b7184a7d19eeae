// Suggests another query for one that finds nothing. A suggestion always has matches.
#pragma once

#include "search/engine.hpp"

namespace ds {

// Returns the query with its spelling corrected, or else with fewer words.
std::optional<std::string> did_you_mean(const Engine& engine, std::string_view text,
                                        const SearchOptions& options);

}  // namespace ds
