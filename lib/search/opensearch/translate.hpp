// Says in OpenSearch's query language what a query means for the documents of one language.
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

// Where a word counts under these weights. `restriction` is a section as a query names it.
std::vector<SearchedZone> searched_zones(const Engine::SectionCounts& sections,
                                         const IndexSettings& settings, const Weights& weights,
                                         std::string_view restriction);

struct Translation {
    // Of a word as fold_case() gives it; at least one.
    std::function<std::vector<std::string>(const std::string& word)> stems;
    std::function<std::vector<SearchedZone>(std::string_view restriction)> zones;
};

std::string translate(const Query& query, const Translation& translation);

}  // namespace ds
