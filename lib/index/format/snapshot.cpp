#include "index/format/snapshot.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace ds {

Manifest Snapshot::open(const Path& folder) {
    Manifest manifest = read_manifest(folder);
    std::vector<LiveSegment> opened;
    // A writer may commit, and remove segments, after the manifest was read. If so, start again.
    while (opened.size() < manifest.segments.size()) {
        try {
            opened.emplace_back(folder, manifest.segments[opened.size()]);
        } catch (const Damaged&) {
            Manifest newer = read_manifest(folder);
            const auto key = [](const SegmentEntry& entry) {
                return std::pair(entry.number, entry.identity);
            };
            if (std::ranges::equal(newer.segments, manifest.segments, {}, key, key)) {
                throw;
            }
            manifest = std::move(newer);
            opened.clear();
        }
    }
    std::ranges::move(opened, std::back_inserter(segments_));
    portions_.push_back({manifest.ledger_id, manifest.settings.share});
    return manifest;
}

Snapshot::Snapshot(std::span<const Path> folders) {
    manifest_ = open(folders.front());
    folders_.resize(segments_.size());
    for (size_t i = 1; i < folders.size(); ++i) {
        Manifest other = open(folders[i]);
        folders_.resize(segments_.size(), i);
        if (other.settings.analyser != manifest_.settings.analyser) {
            fail<OtherVersion>(
                "{} and {} were built by different versions of ds; run \"ds-index --rebuild\"",
                folders.front().string(), folders[i].string());
        }
        manifest_.settings.sections.merge(other.settings.sections);
        manifest_.tuning.merge(other.tuning);
        std::ranges::copy_if(other.synonyms, std::back_inserter(manifest_.synonyms),
                             [&](const SynonymList& list) {
                                 return std::ranges::count(manifest_.synonyms, list) == 0;
                             });
    }

    add_up();
}

std::optional<Snapshot> Snapshot::seen_by(const ReaderIdentity& reader) const {
    std::optional<Snapshot> view;
    for (size_t i = 0; i < segments_.size(); ++i) {
        if (auto seen = segments_[i].seen_by(reader)) {
            (view ? *view : view.emplace(*this)).segments_[i] = std::move(*seen);
        }
    }
    if (view) {
        view->add_up();
    }
    return view;
}

Snapshot Snapshot::without(const UrlTest& is_hidden) const {
    Snapshot view = *this;
    for (LiveSegment& live : view.segments_) {
        live = live.without(is_hidden);
    }
    view.add_up();
    return view;
}

void Snapshot::add_up() {
    doc_count_ = 0;
    sections_.clear();
    for (const LiveSegment& live : segments_) {
        doc_count_ += live.live_count();
        languages_ |= live.segment().labels().languages();
        const auto sections = live.segment().sections();
        for (SectionId id = 0; id < sections.size(); ++id) {
            if (const SectionTotals totals = live.totals(id); totals.docs > 0) {
                SectionTotals& sum = sections_[sections[id].name];
                sum.docs += totals.docs;
                sum.words += totals.words;
            }
        }
    }
}

void Snapshot::require_unchanged() const {
    for (const LiveSegment& live : segments_) {
        live.segment().file().require_unchanged();
    }
}

void Snapshot::end_pause() const {
    for (const LiveSegment& live : segments_) {
        live.segment().file().end_pause();
    }
}

}  // namespace ds
