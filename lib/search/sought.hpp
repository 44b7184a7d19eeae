// Collects the terms of a query that snippets and passages show, each with its worth.
#pragma once

#include "search/spotter.hpp"

namespace ds {

// Returns a term's inverse document frequency.
using Rarity = std::function<double(const Query& term)>;

struct Sought {
    using Merit = uint64_t;
    static constexpr double merit_unit = 1000;

    // Serves the documents of one language. `query` is the query as read in that language.
    Sought(const Query& query, Language language, const Rarity& rarity);

    // Finds what is to be marked in a snippet, which includes a stop word beside its neighbour.
    Spotter& marker() { return with_stop_words ? *with_stop_words : spotter; }

    Spotter spotter;
    std::optional<Spotter> with_stop_words;
    std::vector<Merit> merits;        // by term
    std::vector<std::string> labels;  // by term; see Query::label
    std::vector<std::string> names;   // the ways to read the whole query as a name
    bool names_margin = false;
};

}  // namespace ds
