// Turns a query into one matcher for each segment of a snapshot, with statistics over all of them.
#pragma once

#include <deque>

#include "index/matcher.hpp"
#include "index/weighting.hpp"
#include "query/query.hpp"

namespace ds {

class Plan {
public:
    Plan(const Snapshot& snapshot, const Query& query);

    Matcher& matcher(size_t segment) { return *matchers_[segment]; }

private:
    // One element for each segment.
    using Matchers = std::vector<MatcherPtr>;

    struct Restriction {
        Restriction(const Snapshot& snapshot, const std::string& section);

        Weighting weighting;
        std::deque<SegmentWeighting> by_segment;
    };

    Matchers build(const Query& query);
    std::vector<std::vector<MatcherPtr>> build_by_segment(std::span<const Query> queries);
    Matchers build_words(const Query& query);
    Matchers build_prefix(const Query& query);
    Restriction& restriction(const std::string& section);

    const Snapshot& snapshot_;
    std::span<const LiveSegment> segments_;
    Stemmer stemmer_;
    std::map<std::string, Restriction> restrictions_;
    Matchers matchers_;
};

}  // namespace ds
