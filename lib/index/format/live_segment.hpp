// A segment together with the documents that have since been deleted from it.
#pragma once

#include <memory>

#include "index/format/manifest.hpp"
#include "index/format/segment.hpp"

namespace ds {

class LiveSegment {
public:
    // One that was just written.
    LiveSegment(const Path& folder, uint64_t number);

    // One that a manifest names. Throws Damaged if the file is missing or is another.
    LiveSegment(const Path& folder, SegmentEntry entry);

    const Segment& segment() const { return *segment_; }
    const SegmentEntry& entry() const { return entry_; }
    DocId live_count() const {
        return segment_->doc_count() - static_cast<DocId>(entry_.deleted.size());
    }
    bool is_live(DocId doc) const { return deleted_.empty() || !deleted_[doc]; }

    std::optional<DocId> find(std::string_view url) const;

    // The URLs rise. Those that are not here are passed over.
    void remove(std::span<const std::string_view> urls);

    // These two leave out deleted documents, so that scores do not depend on an index's history.
    SectionTotals totals(SectionId section) const;
    uint32_t docs_with(const TermInfo& term) const;

private:
    void mark(DocId doc);

    SegmentEntry entry_;
    std::unique_ptr<const Segment> segment_;
    std::vector<bool> deleted_;
};

}  // namespace ds
