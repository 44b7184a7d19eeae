// Matches a query's limit, such as a URL prefix or a date range, against the documents of one
// language in one segment.
#pragma once

#include "index/format/segment.hpp"
#include "index/match/matcher.hpp"

namespace ds {

// A match gets the lowest possible score, except that a limit of kind page gives a very high one.
MatcherPtr match_limit(const Segment& segment, Language language, const Limit& limit);

// Matches every document of the segment that is in the language.
MatcherPtr match_language(const Segment& segment, Language language);

}  // namespace ds
