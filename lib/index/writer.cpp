#include "index/writer.hpp"

#include <algorithm>

#include "index/merge.hpp"

namespace ds {

IndexWriter::IndexWriter(Path folder, Manifest manifest, size_t memory_budget)
    : folder_(std::move(folder)), manifest_(std::move(manifest)), memory_budget_(memory_budget) {
    make_folders(folder_);
    for (const SegmentEntry& entry : manifest_.segments) {
        segments_.emplace_back(folder_, entry);
    }

    // Readers may still be using any file that is there, so its name is not taken again.
    for (const auto& file : std::filesystem::directory_iterator(folder_)) {
        next_number_ = std::max(next_number_, segment_number(file.path()).value_or(0) + 1);
    }
    first_uncommitted_ = next_number_;
}

void IndexWriter::apply(std::string url, std::string blob, const Provenance& provenance) {
    Batch& batch = batch_ ? *batch_ : batch_.emplace(manifest_.settings, memory_budget_);
    batch.add(std::move(url), std::move(blob), provenance);
    if (batch.memory() >= memory_budget_) {
        write_batch();
    }
}

void IndexWriter::write_batch() {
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
    std::erase_if(segments_, [](const LiveSegment& segment) { return segment.live_count() == 0; });

    std::erase_if(entries, [](const Batch::Entry* entry) { return entry->blob.empty(); });
    if (!entries.empty()) {
        write_segment(*batch_, entries, segment_path(folder_, next_number_));
        segments_.emplace_back(folder_, next_number_++);
    }
    batch_.reset();
    merge_while_due();
}

void IndexWriter::merge_while_due() {
    while (true) {
        std::vector<SegmentSize> sizes;
        sizes.reserve(segments_.size());
        for (const LiveSegment& live : segments_) {
            sizes.push_back(
                {live.segment().file().size(), live.segment().doc_count(), live.live_count()});
        }
        const std::vector<size_t> chosen = choose_merge(sizes);
        if (chosen.empty()) {
            return;
        }

        std::vector<const LiveSegment*> inputs(chosen.size());
        std::ranges::transform(chosen, inputs.begin(), [&](size_t i) { return &segments_[i]; });
        merge_segments(inputs, segment_path(folder_, next_number_));

        for (auto i = chosen.rbegin(); i != chosen.rend(); ++i) {
            if (const uint64_t number = segments_[*i].entry().number;
                number >= first_uncommitted_) {
                std::filesystem::remove(segment_path(folder_, number));
            }
            segments_.erase(segments_.begin() + static_cast<ptrdiff_t>(*i));
        }
        segments_.emplace_back(folder_, next_number_++);
    }
}

void IndexWriter::commit(uint64_t watermark) {
    write_batch();
    manifest_.watermark = watermark;
    manifest_.segments.clear();
    for (const LiveSegment& segment : segments_) {
        manifest_.segments.push_back(segment.entry());
    }
    write_manifest(folder_, manifest_);
    first_uncommitted_ = next_number_;
    remove_unused_files();
}

// Those that merges have replaced, and what a writer left behind when it was killed.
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
