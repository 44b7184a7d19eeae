#include "index/format/live_segment.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace ds {

LiveSegment::LiveSegment(const Path& folder, uint64_t number)
    : entry_{number}, segment_(std::make_unique<Segment>(segment_path(folder, number))) {
    entry_.identity = segment_->file().identity();
}

LiveSegment::LiveSegment(const Path& folder, SegmentEntry entry) : entry_(std::move(entry)) {
    const Path path = segment_path(folder, entry_.number);
    try {
        segment_ = std::make_unique<Segment>(path);
    } catch (const Error&) {
        if (std::filesystem::exists(path)) {
            throw;
        }
        throw Damaged(fmt::format("{} is missing", path.string()));
    }
    if (segment_->file().identity() != entry_.identity) {
        throw Damaged(fmt::format("{} is not the segment that the manifest names", path.string()));
    }
    for (const DocId doc : entry_.deleted) {
        mark(doc);
    }
}

void LiveSegment::mark(DocId doc) {
    if (doc >= segment_->doc_count() || !is_live(doc)) {
        malformed_data();
    }
    deleted_.resize(segment_->doc_count());
    deleted_[doc] = true;
}

std::optional<DocId> LiveSegment::find(std::string_view url) const {
    const DocId doc = segment_->lower_bound(url, 0);
    const bool found = doc < segment_->doc_count() && segment_->url(doc) == url && is_live(doc);
    return found ? std::optional(doc) : std::nullopt;
}

void LiveSegment::remove(std::span<const std::string_view> urls) {
    const auto before = std::ssize(entry_.deleted);
    DocId doc = 0;
    for (const std::string_view url : urls) {
        doc = segment_->lower_bound(url, doc);
        if (doc == segment_->doc_count()) {
            break;
        }
        if (segment_->url(doc) == url && is_live(doc)) {
            mark(doc);
            entry_.deleted.push_back(doc);
        }
    }
    std::ranges::inplace_merge(entry_.deleted, entry_.deleted.begin() + before);
    segment_->file().release_pages();
}

SectionTotals LiveSegment::totals(SectionId section) const {
    SectionTotals totals = segment_->sections()[section].totals;
    if (entry_.deleted.empty()) {
        return totals;
    }

    const Norms norms = segment_->norms(section);
    const auto subtract = [&](DocId doc, Norm norm) {
        if (norm != 0 && doc < deleted_.size() && deleted_[doc]) {
            --totals.docs;
            totals.words -= length_of(norm);
        }
    };
    if (norms.dense()) {
        std::ranges::for_each(entry_.deleted, [&](DocId doc) { subtract(doc, norms[doc]); });
    } else {
        norms.each(subtract);
    }
    return totals;
}

TermUse LiveSegment::use_of(const TermInfo& term) const {
    TermUse use{term.docs, term.repeats};
    if (term.docs == 0 || entry_.deleted.empty()) {
        return use;
    }

    PostingsCursor cursor = segment_->postings(term);
    const auto subtract = [&] {
        --use.docs;
        use.repeats -=
            use.repeats == 0 ? 0 : std::min<uint64_t>(use.repeats, repeats_in(cursor.counts()));
    };
    if (term.docs < entry_.deleted.size()) {
        for (DocId doc = cursor.doc(); doc != no_doc; doc = cursor.next()) {
            if (!is_live(doc)) {
                subtract();
            }
        }
    } else {
        for (const DocId doc : entry_.deleted) {
            if (cursor.advance(doc) == doc) {
                subtract();
            }
        }
    }
    return use;
}

}  // namespace ds
