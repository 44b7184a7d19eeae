// What a search must know of a cluster's index beforehand.
#pragma once

#include "search/engine.hpp"
#include "search/opensearch/schema.hpp"

namespace ds {

// Throws, for exit 75, unless every shard has answered. `body` is an object's members.
ClusterReply search_whole(ClusterClient& client, std::string_view path, std::string_view body);

// Key and count of each bucket of a terms aggregation.
Engine::SectionCounts buckets_of(const JsonValue& aggregation);

struct Outline {
    uint64_t doc_count = 0;
    std::vector<Language> languages;
    Engine::SectionCounts sections;
    Manifest manifest;  // of one of its workers
    Portion portion;
};

// Of the workers that have documents, from a terms aggregation: the N of each KofN.
StringSet divisions_of(const JsonValue& workers);
// Those that have no state there, although others of their division have.
std::vector<Shard> absent_workers_of(const JsonValue& workers);
Outline read_outline(ClusterClient& client);

// The stems of the words of one query. Where accents guide the stemmer, those count too that the
// documents gave a word with other accents.
class StemTable {
public:
    StemTable(ClusterClient& client, std::span<const Language> languages, const Query& query);

    std::vector<std::string> stems(const std::string& word, Language language);

private:
    Analyser analyser_;
    Engine::SectionCounts senses_;
};

}  // namespace ds
