// Makes the matchers that need the positions of words. `terms` has one element for each word.
#pragma once

#include "index/match/leaf_matcher.hpp"
#include "query/query.hpp"

namespace ds {

LeafPtr match_phrase(SegmentWeighting& weighting, std::span<const Word> words,
                     std::span<const WordTerms> terms, double idf);

// Matches two words that are within a few words of each other. They score highest when they are
// side by side and in the query's order.
LeafPtr match_near(SegmentWeighting& weighting, std::span<const WordTerms> terms, double idf);

}  // namespace ds
