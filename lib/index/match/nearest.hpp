// Finds the documents of a segment whose passages are closest in meaning to a query.
#pragma once

#include "index/format/live_segment.hpp"
#include "index/match/matcher.hpp"
#include "vectors/scan.hpp"

namespace ds {

struct NearDoc {
    DocId doc;
    uint32_t passage;  // the closest one, counted within the document
    float similarity;
};

// Returns up to `count` live documents, the closest first. If `condition` is not null, they all
// match it. The segment must have vectors of the query's model.
std::vector<NearDoc> nearest_docs(const LiveSegment& live, const VectorQuery& query,
                                  Matcher* condition, size_t count);

}  // namespace ds
