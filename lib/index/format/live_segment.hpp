// A segment together with the documents that have since been deleted from it.
#pragma once

#include <functional>
#include <memory>

#include "access/reader_identity.hpp"
#include "index/format/manifest.hpp"
#include "index/format/segment.hpp"

namespace ds {

using UrlTest = std::function<bool(std::string_view url)>;

class LiveSegment {
public:
    // Opens a segment that was just written.
    LiveSegment(const Path& folder, uint64_t number);

    // Opens a segment that a manifest names. Throws Damaged if the file is missing or is a
    // different segment.
    LiveSegment(const Path& folder, SegmentEntry entry);

    // Returns a view in which the documents that the reader may not see count as deleted, or
    // nothing if there are no such documents. A view must not be changed.
    std::optional<LiveSegment> seen_by(const ReaderIdentity& reader) const;
    LiveSegment without(const UrlTest& is_hidden) const;
    bool is_view() const { return known_uses_ != nullptr; }

    const Segment& segment() const { return *segment_; }
    const SegmentEntry& entry() const { return entry_; }
    DocId live_count() const { return segment_->doc_count() - dead_count_; }
    bool is_live(DocId doc) const { return deleted_.empty() || !deleted_[doc]; }

    std::optional<DocId> find(std::string_view url) const;

    // Marks the documents as deleted. The URLs must be sorted. Unknown URLs are ignored.
    void remove(std::span<const std::string_view> urls);

    // These two functions leave out deleted documents, so that scores do not depend on the index's
    // history.
    SectionTotals totals(SectionId section) const;
    TermUse use_of(const TermInfo& term) const;

private:
    // A view may hide many documents, so it counts a common term only once.
    struct KnownUses {
        std::mutex mutex;
        std::unordered_map<uint64_t, TermUse> by_offset;
    };

    template <class Test>
    LiveSegment view_without(Test is_hidden) const;
    void mark(DocId doc);
    TermUse count_use(const TermInfo& term) const;

    SegmentEntry entry_;
    std::shared_ptr<const Segment> segment_;
    std::vector<bool> deleted_;
    DocId dead_count_ = 0;
    std::shared_ptr<KnownUses> known_uses_;  // set only in a view
};

}  // namespace ds
