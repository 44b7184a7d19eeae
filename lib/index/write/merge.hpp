// Merges segments, leaving out their deleted documents, and decides when that is due.
#pragma once

#include "index/format/live_segment.hpp"

namespace ds {

struct SegmentSize {
    uint64_t bytes;
    DocId docs;
    DocId live;
};

// Returns the indexes of the segments to merge next, if any: eight of about the same size, or a
// single segment in which a quarter of the documents are deleted.
std::vector<size_t> choose_merge(std::span<const SegmentSize> segments);

void merge_segments(std::span<const LiveSegment* const> inputs, const Path& path);

}  // namespace ds
