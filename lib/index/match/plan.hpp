// Turns a query into matchers for the segments of a snapshot. The query is interpreted separately
// for each language; see read_in().
#pragma once

#include "index/match/leaves.hpp"

namespace ds {

// A Plan must outlive the matchers that it makes.
class Plan {
public:
    Plan(const Snapshot& snapshot, const Query& query, Weights weights = {});

    const Snapshot& snapshot() const { return snapshot_; }
    Leaves& leaves() { return leaves_; }

    // Returns the query as interpreted for `language`, which must occur in the snapshot.
    const Query& reading(Language language) const { return readings_.at(language); }

    // Both return null if nothing can match.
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
