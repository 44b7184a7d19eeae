#include "index/write/writer.hpp"

#include <algorithm>
#include <deque>

#include "index/write/large_document.hpp"
#include "index/write/merge.hpp"

namespace ds {

constexpr size_t largest_portion = size_t{4} << 20;

IndexWriter::IndexWriter(Path folder, Manifest manifest, size_t memory_budget)
    : folder_(std::move(folder)),
      manifest_(std::move(manifest)),
      overlap_budget_(memory_budget / 8),
      batch_budget_(memory_budget - overlap_budget_) {
    make_folders(folder_);
    for (const SegmentEntry& entry : manifest_.segments) {
        segments_.emplace_back(folder_, entry);
    }

    // Readers may still be using any file in the folder, so no existing number is used again.
    for (const auto& file : std::filesystem::directory_iterator(folder_)) {
        next_number_ = std::max(next_number_, segment_number(file.path()).value_or(0) + 1);
    }
    first_uncommitted_ = next_number_;
}

// The budget is checked only after each portion of changes, so a portion is small beside it. A
// large document is a portion by itself.
void IndexWriter::apply(std::string url, std::string blob, const Provenance& provenance) {
    const size_t portion_bytes = std::min(batch_budget_ / 32, largest_portion);
    QueuedChange change(std::move(url), std::move(blob), provenance);
    const bool is_large = change.bytes >= portion_bytes;
    if (is_large) {
        analyse_queued();
    }
    queued_bytes_ += change.bytes;
    queued_.push_back(std::move(change));
    if (queued_bytes_ >= portion_bytes) {
        analyse_queued();
    }

    // Every stage holds copies of a large document, so the writer leaves them some of its memory.
    // It writes the batch early, and does not fill the next one while it writes or merges.
    if (is_large && batch_ && batch_->memory_to_write() >= batch_budget_ / 3) {
        prepare();
    }
}

void IndexWriter::analyse_queued() {
    if (queued_.empty()) {
        return;
    }
    if (!batch_) {
        batch_ = std::make_unique<ParallelBatch>(manifest_.settings, batch_budget_);
    }
    std::vector<QueuedChange> changes = std::exchange(queued_, {});
    queued_bytes_ = 0;
    if (!batch_->add(changes)) {
        write_alone(changes[0].url, std::move(changes[0].blob), changes[0].provenance());
    } else if (batch_->memory_to_write() >= batch_budget_) {
        start_flush();
    } else if (flush_ && batch_->memory() >= overlap_budget_) {
        finish_flush();
    }
}

// The batch is written first, because it may hold an older change of the same URL.
void IndexWriter::write_alone(std::string_view url, std::string blob,
                              const Provenance& provenance) {
    start_flush();
    finish_flush();
    for (LiveSegment& segment : segments_) {
        segment.remove({&url, 1});
    }

    const uint64_t output = next_number_++;
    write_large_document(url, std::move(blob), provenance, manifest_.settings,
                         std::max(batch_budget_ / 4, Batch::least_room),
                         segment_path(folder_, output));
    add_segment(output);
}

void IndexWriter::start_flush() {
    finish_flush();
    if (!batch_) {
        return;
    }
    std::vector<const Batch::Entry*> entries = batch_->latest();
    std::vector<std::string_view> urls(entries.size());
    std::ranges::transform(
        entries, urls.begin(),
        [](const Batch::Entry* entry) -> std::string_view { return entry->url; });
    for (LiveSegment& segment : segments_) {
        segment.remove(urls);
    }

    std::erase_if(entries, [](const Batch::Entry* entry) { return entry->blob.empty(); });
    if (entries.empty()) {
        batch_.reset();
        return;
    }

    const uint64_t output = next_number_++;
    auto write = [batch = std::move(batch_), entries = std::move(entries),
                  path = segment_path(folder_, output)]() mutable {
        // Free the batch here. Otherwise the future would keep it until the result is requested.
        const std::unique_ptr<ParallelBatch> owned = std::move(batch);
        write_segment(entries, path);
    };
    flush_ = {output, std::async(std::launch::async, std::move(write))};
}

void IndexWriter::finish_flush() {
    if (!flush_) {
        return;
    }
    Flush flush = *std::exchange(flush_, std::nullopt);
    flush.done.get();
    add_segment(flush.output);
}

void IndexWriter::add_segment(uint64_t number) {
    segments_.emplace_back(folder_, number);

    // A writer that is faster than its merges waits for them.
    constexpr size_t most_segments = 64;
    if (merge_ && (segments_.size() > most_segments ||
                   merge_->done.wait_for(std::chrono::seconds(0)) == std::future_status::ready)) {
        finish_merge();
    }
    if (!merge_) {
        start_merge();
    }
}

bool IndexWriter::start_merge() {
    std::erase_if(segments_, [](const LiveSegment& segment) { return segment.live_count() == 0; });
    std::vector<SegmentSize> sizes;
    sizes.reserve(segments_.size());
    for (const LiveSegment& live : segments_) {
        sizes.push_back(
            {live.segment().file().size(), live.segment().doc_count(), live.live_count()});
    }
    std::vector<SegmentEntry> entries;
    std::ranges::transform(choose_merge(sizes), std::back_inserter(entries),
                           [&](size_t i) { return segments_[i].entry(); });
    if (!entries.empty()) {
        start_merge(entries);
    }
    return !entries.empty();
}

void IndexWriter::start_merge(const std::vector<SegmentEntry>& entries) {
    const uint64_t output = next_number_++;
    const auto merge = [entries, output, folder = folder_] {
        std::deque<LiveSegment> opened;
        std::vector<const LiveSegment*> inputs;
        std::ranges::transform(entries, std::back_inserter(inputs), [&](const SegmentEntry& entry) {
            return &opened.emplace_back(folder, entry);
        });
        merge_segments(inputs, segment_path(folder, output));
    };
    merge_ = {entries, output, std::async(std::launch::async, merge)};
}

void IndexWriter::finish_merge() {
    Merge merge = *std::exchange(merge_, std::nullopt);
    merge.done.get();
    LiveSegment merged(folder_, merge.output);
    for (const SegmentEntry& before : merge.inputs) {
        const auto input = std::ranges::find(
            segments_, before.number, [](const LiveSegment& live) { return live.entry().number; });
        std::vector<DocId> since;
        std::ranges::set_difference(input->entry().deleted, before.deleted,
                                    std::back_inserter(since));
        std::vector<std::string_view> urls(since.size());
        std::ranges::transform(since, urls.begin(),
                               [&](DocId doc) { return input->segment().url(doc); });
        merged.remove(urls);

        segments_.erase(input);
        if (before.number >= first_uncommitted_) {
            std::filesystem::remove(segment_path(folder_, before.number));
        }
    }
    segments_.push_back(std::move(merged));
}

void IndexWriter::prepare() {
    analyse_queued();
    start_flush();
    finish_flush();
    while (merge_ || start_merge()) {
        finish_merge();
    }
}

void IndexWriter::commit(uint64_t watermark) {
    prepare();
    manifest_.watermark = watermark;
    manifest_.segments.clear();
    for (const LiveSegment& segment : segments_) {
        manifest_.segments.push_back(segment.entry());
    }
    write_manifest(folder_, manifest_);
    first_uncommitted_ = next_number_;
    remove_unused_files();
}

void IndexWriter::compact() {
    prepare();
    std::vector<SegmentEntry> entries;
    std::ranges::transform(segments_, std::back_inserter(entries), &LiveSegment::entry);
    for (const SegmentEntry& entry : entries) {
        if (!entry.deleted.empty()) {
            start_merge({entry});
            finish_merge();
        }
    }
    commit(manifest_.watermark);
}

// Removes the segments that merges have replaced, and the files that a killed writer left behind.
void IndexWriter::remove_unused_files() const {
    for (const auto& file : std::filesystem::directory_iterator(folder_)) {
        const auto number = segment_number(file.path());
        if (is_leftover(file.path()) ||
            (number &&
             std::ranges::count(manifest_.segments, *number, &SegmentEntry::number) == 0)) {
            std::filesystem::remove(file.path());
        }
    }
}

}  // namespace ds
