// Scores a long document by its best passage too. The passage is scored as if it were a whole
// body of average length, so words that stand together count for more than words that are scattered
// over a long page.
#pragma once

#include "index/match/leaf_matcher.hpp"

namespace ds {

// The length of a passage in words. A body that is no longer is its own best passage.
constexpr uint32_t passage_words = 128;
// The share of the terms' scores that comes from the best passage.
constexpr double passage_share = 0.5;

class PassageScorer {
public:
    // Returns null if the segment has no body that is longer than a passage and has a weight.
    static std::unique_ptr<PassageScorer> create(Weighting& weighting, const Segment& segment);

    PassageScorer(SectionId body, Norms norms, Frequency occurrence)
        : body_(body), norms_(norms), occurrence_(occurrence) {}

    bool is_long(DocId doc) const { return length_of(norms_[doc]) > passage_words; }

    // Returns the matcher for one term, which can match in each of these ways. Until
    // match_with_passage() corrects it, its score assumes that all occurrences are in one passage.
    MatcherPtr add_term(std::vector<LeafPtr> ways);

private:
    friend MatcherPtr match_with_passage(MatcherPtr row, std::unique_ptr<PassageScorer> scorer);
    class Term;
    class Row;

    SectionId body_;
    Norms norms_;
    Frequency occurrence_;  // the frequency that one occurrence in a passage adds
    std::vector<Term*> terms_;
};

// `row` must add up the scores of the scorer's terms.
MatcherPtr match_with_passage(MatcherPtr row, std::unique_ptr<PassageScorer> scorer);

}  // namespace ds
