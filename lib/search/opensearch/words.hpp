// Lists the words of a cluster's documents, for corrections and completions.
#pragma once

#include "search/opensearch/client.hpp"
#include "search/opensearch/rights.hpp"
#include "search/word_list.hpp"

namespace ds {

// The counts come from a sample of the documents, and a near word may be that of a deleted one.
std::vector<KnownWord> cluster_words(ClusterClient& client, const RightsFilter& filter,
                                     const WordPattern& pattern, uint64_t doc_count);

}  // namespace ds
