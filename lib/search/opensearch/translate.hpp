// Translates a query into OpenSearch's query language, for the documents of one language.
#pragma once

#include "base/json_writer.hpp"
#include "search/engine.hpp"
#include "search/opensearch/schema.hpp"

namespace ds {

// A zone, or one section within `named`.
struct SearchedZone {
    Zone zone;
    std::string tag;
    double weight;

    std::string field(Layer layer) const;
};

// Returns the zones to search under these weights. `restriction` is a section as a query names it,
// or empty.
std::vector<SearchedZone> searched_zones(const Engine::SectionCounts& sections,
                                         const IndexSettings& settings, const Weights& weights,
                                         std::string_view restriction);

struct Translation {
    // Returns at least one stem for a word that has been through fold_case().
    std::function<std::vector<std::string>(const std::string& word)> stems;
    std::function<std::vector<SearchedZone>(std::string_view restriction)> zones;
    bool has_definitions = false;
    bool is_lean = false;  // leaves out what only refines the order, to save clauses
};

std::string translate(const Query& query, const Translation& translation);

}  // namespace ds
