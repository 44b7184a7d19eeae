// Makes the matchers for words and prefixes, which need no positions.
#pragma once

#include "index/match/leaf_matcher.hpp"

namespace ds {

LeafPtr match_word(SegmentWeighting& weighting, const WordTerms& terms, double idf);

// Gives every document that has the term the same score.
LeafPtr match_presence(const Segment& segment, const TermInfo& term, double points);

struct DocFrequency {
    DocId doc;
    Frequency frequency;
};

// `docs` must be in ascending order of document, and must outlive the matcher.
LeafPtr match_gathered(std::span<const DocFrequency> docs, double idf);

}  // namespace ds
