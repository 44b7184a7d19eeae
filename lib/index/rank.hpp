// Finds the best documents for a query, or counts its matches.
#pragma once

#include "index/snapshot.hpp"
#include "query/query.hpp"

namespace ds {

struct Ranked {
    Score score;
    const Segment* segment;
    DocId doc;

    std::string_view url() const { return segment->url(doc); }
};

// Both give the same result; scoring every match is the measure of that.
enum class Pruning { by_bounds, none };

// The best first. Equal scores are in the order of their URLs.
std::vector<Ranked> rank(const Snapshot& snapshot, const Query& query, size_t count,
                         Pruning pruning = Pruning::by_bounds);

uint64_t count_matches(const Snapshot& snapshot, const Query& query);

// 0 if the document does not match or is not in the index.
Score score_of(const Snapshot& snapshot, const Query& query, std::string_view url);

}  // namespace ds
