// A segment together with the documents that have since been deleted from it.
#pragma once

#include <memory>

#include "index/format/manifest.hpp"
#include "index/format/segment.hpp"

namespace ds {

class LiveSegment {
public:
    // Opens a segment that was just written.
    LiveSegment(const Path& folder, uint64_t number);

    // Opens a segment that a manifest names. Throws Damaged if the file is missing or is a
    // different segment.
    LiveSegment(const Path& folder, SegmentEntry entry);

    const Segment& segment() const { return *segment_; }
    const SegmentEntry& entry() const { return entry_; }
    DocId live_count() const {
        return segment_->doc_count() - static_cast<DocId>(entry_.deleted.size());
    }
    bool is_live(DocId doc) const { return deleted_.empty() || !deleted_[doc]; }

    std::optional<DocId> find(std::string_view url) const;

    // Marks the documents as deleted. The URLs must be sorted. Unknown URLs are ignored.
    void remove(std::span<const std::string_view> urls);

    // These two functions leave out deleted documents, so that scores do not depend on the index's
    // history.
    SectionTotals totals(SectionId section) const;
    TermUse use_of(const TermInfo& term) const;

private:
    void mark(DocId doc);

    SegmentEntry entry_;
    std::unique_ptr<const Segment> segment_;
    std::vector<bool> deleted_;
};

}  // namespace ds
