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

    Spotter spotter;
    std::vector<Merit> merits;        // by term
    std::vector<std::string> labels;  // by term; see Query::label
    std::vector<std::string> names;   // the results of definition_key() for the whole query
    bool names_margin = false;

private:
    void collect(const Query& query, const Rarity& rarity);
};

}  // namespace ds
