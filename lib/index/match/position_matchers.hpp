// The matchers that ask where words stand. `terms` has an element for each word.
#pragma once

#include "index/match/leaf_matcher.hpp"
#include "query/query.hpp"

namespace ds {

LeafPtr match_phrase(SegmentWeighting& weighting, std::span<const Word> words,
                     std::span<const WordTerms> terms, double idf);

// Two words within a few words of each other, best side by side and in their order.
LeafPtr match_near(SegmentWeighting& weighting, std::span<const WordTerms> terms, double idf);

}  // namespace ds
