// The matchers for the leaves of a query: words, phrases and prefixes.
#pragma once

#include "index/matcher.hpp"
#include "index/weighting.hpp"

namespace ds {

// `form` is absent if the word is its own stem.
MatcherPtr match_word(const Segment& segment, SegmentWeighting& weighting, const TermInfo& stem,
                      const std::optional<TermInfo>& form, double idf);

MatcherPtr match_phrase(const Segment& segment, SegmentWeighting& weighting,
                        std::span<const TermInfo> stems, double idf);

struct DocFrequency {
    DocId doc;
    Frequency frequency;
};

// All words that start with the prefix count as one term, however many they are.
std::vector<DocFrequency> gather_prefix(const LiveSegment& live, SegmentWeighting& weighting,
                                        std::string_view prefix);
MatcherPtr match_gathered(std::vector<DocFrequency> docs, double idf);

}  // namespace ds
