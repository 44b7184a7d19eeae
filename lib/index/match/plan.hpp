// Turns a query into matchers for the segments of a snapshot. The query is interpreted separately
// for each language; see read_in().
#pragma once

#include "index/match/leaves.hpp"
#include "index/match/passage_matcher.hpp"
#include "index/match/steering.hpp"

namespace ds {

// Without scoring, a matcher finds the same documents but lacks all that only adds to scores.
enum class Scoring { none, full };

// A Plan must outlive the matchers that it makes.
class Plan {
public:
    Plan(const Snapshot& snapshot, const Query& query, Weights weights = {},
         Steering steering = {});

    const Snapshot& snapshot() const { return snapshot_; }
    Leaves& leaves() { return leaves_; }
    const Steering& steering() const { return steering_; }

    // Returns the query as interpreted for `language`, which must occur in the snapshot.
    const Query& reading(Language language) const { return readings_.at(language); }

    // These four return null if nothing can match.
    MatcherPtr matcher(size_t segment, Scoring scoring = Scoring::full);
    MatcherPtr unsteered(size_t segment, Scoring scoring = Scoring::full);
    MatcherPtr matcher(const Query& part, Partition partition, Scoring scoring = Scoring::full);
    MatcherPtr without_bonuses(const Query& part, Partition partition, Scoring scoring);

    // Returns null if passages do not count for this part of the query in this segment.
    std::unique_ptr<PassageScorer> passage_scorer(const Query& row, size_t segment);

private:
    std::vector<LeafPtr> ways(const Query& term, Partition partition);
    MatcherPtr match_group(const Query& group, Partition partition, Scoring scoring);
    std::vector<MatcherPtr> possible(std::span<const Query> parts, Partition partition,
                                     Scoring scoring);

    const Snapshot& snapshot_;
    Leaves leaves_;
    Steering steering_;
    std::map<Language, Query> readings_;
};

// Visits the matcher's candidates that are live, until `visit` returns false.
template <class Visit>
void each_candidate(const LiveSegment& live, Matcher& matcher, Visit visit) {
    DocId doc = matcher.next(0, last_doc, 0);
    while (doc != no_doc && (!live.is_live(doc) || visit(doc))) {
        doc = matcher.next(doc + 1, last_doc, 0);
    }
}

}  // namespace ds
