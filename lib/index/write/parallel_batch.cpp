#include "index/write/parallel_batch.hpp"

#include <numeric>
#include <ranges>

#include "base/compress.hpp"
#include "base/pool.hpp"

namespace ds {
namespace {

// Each lane analyses the common words again, which pays only for this much text.
constexpr size_t least_lane_bytes = size_t{256} << 10;

}  // namespace

QueuedChange::QueuedChange(std::string own_url, std::string own_blob, const Provenance& given)
    : url(std::move(own_url)),
      blob(std::move(own_blob)),
      bytes(sizeof *this + url.size() + original_size(blob) + given.vectors.size()),
      source(given.source),
      modified(given.modified),
      relatedness(given.relatedness),
      rights(given.rights),
      has_file_rights(given.has_file_rights),
      vectors(given.vectors) {
    std::ranges::for_each(relatedness.citations.texts,
                          [&](const std::string& text) { bytes += text.size(); });
}

ParallelBatch::ParallelBatch(const IndexSettings& settings, size_t memory_budget)
    : settings_(settings), memory_budget_(memory_budget) {}

// Neighbours tend to share their words, so each lane gets one stretch of the changes.
bool ParallelBatch::add(std::span<QueuedChange> changes) {
    size_t bytes = 0;
    std::ranges::for_each(changes, [&](const QueuedChange& change) { bytes += change.bytes; });
    const size_t count =
        std::clamp<size_t>(bytes / least_lane_bytes, 1, std::min(worker_count(), changes.size()));
    while (lanes_.size() < count) {
        lanes_.emplace_back(settings_, memory_budget_, worker_count());
    }

    std::vector<size_t> starts(count + 1, changes.size());
    for (size_t i = changes.size(), before = bytes; i-- > 0;) {
        before -= changes[i].bytes;
        std::fill_n(starts.begin(), (before + changes[i].bytes / 2) * count / bytes + 1, i);
    }

    const size_t first_stretch = stretches_.size();
    for (size_t lane = 0; lane < count; ++lane) {
        stretches_.push_back({&lanes_[lane], lanes_[lane].entries().size(), 0});
    }
    in_parallel(count, [&](size_t lane) {
        size_t added = 0;
        for (QueuedChange& change :
             changes.subspan(starts[lane], starts[lane + 1] - starts[lane])) {
            added +=
                lanes_[lane].add(change.url, change.blob, change.provenance(), changes.size() == 1)
                    ? 1
                    : 0;
        }
        stretches_[first_stretch + lane].count = added;
    });
    return changes.size() > 1 || stretches_.back().count == 1;
}

size_t ParallelBatch::memory() const {
    return std::transform_reduce(lanes_.begin(), lanes_.end(), size_t{0}, std::plus(),
                                 std::mem_fn(&Batch::memory));
}

size_t ParallelBatch::memory_to_write() const {
    return std::transform_reduce(lanes_.begin(), lanes_.end(), size_t{0}, std::plus(),
                                 std::mem_fn(&Batch::memory_to_write));
}

std::vector<const Batch::Entry*> ParallelBatch::latest() const {
    std::vector<const Batch::Entry*> entries;
    for (const Stretch& stretch : std::views::reverse(stretches_)) {
        for (size_t i = stretch.count; i-- > 0;) {
            entries.push_back(&stretch.lane->entries()[stretch.first + i]);
        }
    }
    std::ranges::stable_sort(entries, {}, &Batch::Entry::url);
    entries.erase(std::ranges::unique(entries, {}, &Batch::Entry::url).begin(), entries.end());
    return entries;
}

}  // namespace ds
