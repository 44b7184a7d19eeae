// The matcher for a limit, among a segment's documents in one language.
#pragma once

#include "index/format/segment.hpp"
#include "index/match/matcher.hpp"

namespace ds {

// A match scores next to nothing, except for the very page that was asked for.
MatcherPtr match_limit(const Segment& segment, Language language, const Limit& limit);

// All of them.
MatcherPtr match_language(const Segment& segment, Language language);

}  // namespace ds
