// Counts the hits of a query on a cluster, in all and by their labels.
#pragma once

#include "search/opensearch/outline.hpp"

namespace ds {

// If more matches than this have copies or translations, the cluster estimates their hits.
constexpr size_t most_folded_exactly = 2000;

// `query` is in OpenSearch's query language.
Tally cluster_tally(ClusterClient& client, const std::string& query, Kinships kinships);

// Reads the labels and the keys of a hit. The labels refer to `source`.
Labels labels_in(const JsonValue& source);
KinKeys kin_in(const JsonValue& source);

}  // namespace ds
