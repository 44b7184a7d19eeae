// Lists the filters of a search, and finds those that hide all its matches.
#pragma once

#include "serve/inquiry.hpp"

namespace ds {

struct SearchFilter {
    std::string_view parameter;  // "q" for a limit that was typed into the query
    std::string value;
    Parameters without;
};

// Returns the filters that are set by parameters.
std::vector<SearchFilter> chosen_filters(const Parameters& parameters);

struct HiddenMatches {
    std::vector<std::pair<SearchFilter, uint64_t>> by_filter;  // each with the hits without it
    Parameters unfiltered;
};

// Returns nothing unless the query as it was typed matches only without its filters. A loose search
// that finds nothing within the filters may have respelled a correct word, so `results` may have
// hits.
std::optional<HiddenMatches> hidden_matches(const Results& results, const Parameters& parameters,
                                            const SearchOptions& defaults);

// Returns the first word of the query that is meant as a limit on dates, but is not one.
std::string_view unread_date(std::string_view query);

}  // namespace ds
