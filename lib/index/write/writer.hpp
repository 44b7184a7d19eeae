// Applies changes to an embedded index. Readers see none of them until commit(), and then all.
#pragma once

#include <future>

#include "index/format/live_segment.hpp"
#include "index/write/parallel_batch.hpp"

namespace ds {

// The caller makes sure that a folder has one writer at a time.
class IndexWriter {
public:
    // Continues from `manifest`: the folder's own, or one without segments to start an empty index.
    IndexWriter(Path folder, Manifest manifest, size_t memory_budget);

    // An empty blob deletes the document.
    void apply(std::string url, std::string blob, const Provenance& provenance = {});

    // Does, ahead of time, the part of commit() that readers cannot see.
    void prepare();
    // The changes are on disk when this returns.
    void commit(uint64_t watermark);

    // Rewrites each segment that holds deleted documents, and commits.
    void compact();

private:
    // A merge reads its inputs as they were when it began, while later batches are written.
    struct Merge {
        std::vector<SegmentEntry> inputs;
        uint64_t output;
        std::future<void> done;
    };

    // A batch that is being written, while the next one fills.
    struct Flush {
        uint64_t output;
        std::future<void> done;
    };

    void analyse_queued();
    void write_alone(std::string_view url, std::string blob, const Provenance& provenance);
    void add_segment(uint64_t number);
    void start_flush();
    void finish_flush();
    bool start_merge();
    void start_merge(const std::vector<SegmentEntry>& entries);
    void finish_merge();
    void remove_unused_files() const;

    Path folder_;
    Manifest manifest_;      // as last committed
    size_t overlap_budget_;  // for the batch that fills during a flush
    size_t batch_budget_;
    std::vector<LiveSegment> segments_;
    uint64_t next_number_ = 1;
    uint64_t first_uncommitted_ = 1;
    std::vector<QueuedChange> queued_;  // not yet analysed
    size_t queued_bytes_ = 0;
    std::unique_ptr<ParallelBatch> batch_;
    std::optional<Flush> flush_;
    std::optional<Merge> merge_;
};

}  // namespace ds
