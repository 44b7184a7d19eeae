// Changes the scores that words give: by the operator's boosts and pins, and by meaning.
#pragma once

#include "index/format/live_segment.hpp"
#include "index/match/matcher.hpp"
#include "tuning/tuning.hpp"

namespace ds {

// A pinned page gets a multiple of this score, which no other page can reach.
constexpr double pin_score = 1e6;

// Adds to a document's score.
struct Lift {
    std::string url;
    double score = 0;
    bool admits = true;  // the document is then a hit even if its words make it none
    size_t passage = 0;  // the one whose meaning is closest
};

// A document's score is (words + meaning) * boost + pin.
struct Steering {
    std::vector<Lift> meanings;
    std::span<const Boost> boosts;
    std::vector<Lift> pins;
};

// Returns the score that the lifts give to the URL.
double lift_of(std::span<const Lift> lifts, std::string_view url);

// `words` and the result are null if nothing can match.
MatcherPtr steered(MatcherPtr words, const Steering& steering, const LiveSegment& live);

}  // namespace ds
