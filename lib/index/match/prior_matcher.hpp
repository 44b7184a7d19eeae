// Raises the scores of the documents that many others link to.
#pragma once

#include "index/format/segment.hpp"
#include "index/match/matcher.hpp"

namespace ds {

// Returns the share of its score that a document gains; see Citations for the level.
double prior_share(uint8_t citation_level);

MatcherPtr match_with_prior(MatcherPtr matcher, const Segment& segment);

}  // namespace ds
