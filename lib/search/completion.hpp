// Completes the last word of a query with words of live documents, as the documents write them.
#pragma once

#include "search/engine.hpp"

namespace ds {

// Returns the whole query for each completion, the commonest word first. Each query has matches.
std::vector<std::string> completions(const Engine& engine, std::string_view text,
                                     const SearchOptions& options);

}  // namespace ds
