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
    ++dead_count_;
}

template <class Test>
LiveSegment LiveSegment::view_without(Test is_hidden) const {
    LiveSegment view = *this;
    view.known_uses_ = std::make_shared<KnownUses>();
    view.deleted_.resize(segment_->doc_count());
    for (DocId doc = 0; doc < segment_->doc_count(); ++doc) {
        if (is_hidden(doc) && !view.deleted_[doc]) {
            view.deleted_[doc] = true;
            ++view.dead_count_;
        }
    }
    return view;
}

std::optional<LiveSegment> LiveSegment::seen_by(const ReaderIdentity& reader) const {
    const std::optional<SharedColumn>& rights = segment_->rights();
    std::vector<uint8_t> is_hidden(rights ? rights->size() : 0);
    for (uint32_t id = 0; id < is_hidden.size(); ++id) {
        is_hidden[id] = reader.may_read((*rights)[id]) ? 0 : 1;
    }
    if (std::ranges::count(is_hidden, 1) == 0) {
        return std::nullopt;
    }
    return view_without([&](DocId doc) { return is_hidden[rights->id_of(doc)] != 0; });
}

LiveSegment LiveSegment::without(const UrlTest& is_hidden) const {
    return view_without([&](DocId doc) { return is_hidden(segment_->url(doc)); });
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
    if (dead_count_ == 0) {
        return totals;
    }

    const Norms norms = segment_->norms(section);
    const auto subtract = [&](DocId doc, Norm norm) {
        if (norm != 0 && doc < deleted_.size() && deleted_[doc]) {
            --totals.docs;
            totals.words -= length_of(norm);
        }
    };
    if (norms.dense() && !is_view()) {
        std::ranges::for_each(entry_.deleted, [&](DocId doc) { subtract(doc, norms[doc]); });
    } else {
        norms.each(subtract);
    }
    return totals;
}

TermUse LiveSegment::use_of(const TermInfo& term) const {
    if (!is_view() || term.docs < block_size) {
        return count_use(term);
    }
    const std::lock_guard lock(known_uses_->mutex);
    const auto known = known_uses_->by_offset.find(term.offset);
    if (known != known_uses_->by_offset.end()) {
        return known->second;
    }
    const TermUse use = count_use(term);
    return known_uses_->by_offset[term.offset] = use;
}

TermUse LiveSegment::count_use(const TermInfo& term) const {
    TermUse use{term.docs, term.repeats};
    if (term.docs == 0 || dead_count_ == 0) {
        return use;
    }

    PostingsCursor cursor = segment_->postings(term);
    const auto subtract = [&] {
        --use.docs;
        use.repeats -=
            use.repeats == 0 ? 0 : std::min<uint64_t>(use.repeats, repeats_in(cursor.counts()));
    };
    if (is_view() || term.docs < dead_count_) {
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
