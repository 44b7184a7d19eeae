// Reads what a search needs to know about a cluster's index before it starts.
#pragma once

#include "search/engine.hpp"
#include "search/opensearch/rights.hpp"
#include "search/opensearch/schema.hpp"

namespace ds {

// Runs a search, and throws an Error with exit status 75 unless every shard has answered. `body`
// holds the members of a JSON object, without the braces.
ClusterReply search_whole(ClusterClient& client, std::string_view path, std::string_view body);

// Returns the key and the count of each bucket of a terms aggregation.
Engine::SectionCounts buckets_of(const JsonValue& aggregation);

struct Outline {
    uint64_t doc_count = 0;
    std::vector<Language> languages;
    Engine::SectionCounts sections;
    Manifest manifest;  // the manifest of one of the workers
    Portion portion;
    Kinships kinships;  // the kinds of key that relate some documents
};

// Returns the N of each worker KofN that has documents. `workers` is a terms aggregation.
StringSet divisions_of(const JsonValue& workers);
// Returns the workers that have no state in the index, although others with the same N have.
std::vector<Shard> absent_workers_of(const JsonValue& workers);
Outline read_outline(ClusterClient& client);

// Returns the outline with the counts of only those documents that pass the filter.
Outline filtered_outline(ClusterClient& client, Outline whole, const RightsFilter& filter);

// Finds the stems of the words of one query. In languages whose stemmer depends on accents, a word
// also gets the stems that its differently accented spellings have in the documents.
class StemTable {
public:
    StemTable(ClusterClient& client, const RightsFilter& filter,
              std::span<const Language> languages, const Query& query);

    std::vector<std::string> stems(const std::string& word, Language language);

private:
    Engine::SectionCounts senses_;
};

}  // namespace ds
