#include "index/snapshot.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace ds {

Snapshot::Snapshot(const Path& folder) : manifest_(read_manifest(folder)) {
    // A writer may commit, and remove segments, between the reading of the manifest and of them.
    while (segments_.size() < manifest_.segments.size()) {
        try {
            segments_.emplace_back(folder, manifest_.segments[segments_.size()]);
        } catch (const Damaged&) {
            Manifest newer = read_manifest(folder);
            const auto key = [](const SegmentEntry& entry) {
                return std::pair(entry.number, entry.identity);
            };
            if (std::ranges::equal(newer.segments, manifest_.segments, {}, key, key)) {
                throw;
            }
            manifest_ = std::move(newer);
            segments_.clear();
        }
    }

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

}  // namespace ds
