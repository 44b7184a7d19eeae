// Turns a query into matchers for the segments of a snapshot. Each language reads it in its own
// way.
#pragma once

#include "index/match/leaves.hpp"

namespace ds {

// It must outlive its matchers.
class Plan {
public:
    Plan(const Snapshot& snapshot, const Query& query, Weights weights = {});

    const Snapshot& snapshot() const { return snapshot_; }
    Leaves& leaves() { return leaves_; }

    // For a language of the snapshot.
    const Query& reading(Language language) const { return readings_.at(language); }

    // Both give null where nothing can match.
    MatcherPtr matcher(size_t segment);
    MatcherPtr matcher(const Query& part, Partition partition);

private:
    MatcherPtr without_bonuses(const Query& part, Partition partition);
    MatcherPtr match_every(const Query& part, Partition partition);
    std::vector<MatcherPtr> possible(std::span<const Query> parts, Partition partition);

    const Snapshot& snapshot_;
    Leaves leaves_;
    std::map<Language, Query> readings_;
};

}  // namespace ds
