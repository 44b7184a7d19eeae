// Analyses documents on several threads. Each thread fills a batch of its own, which is called a
// lane, and all lanes together become one segment.
#pragma once

#include <deque>

#include "index/write/batch.hpp"

namespace ds {

// A change that owns what its provenance refers to.
struct QueuedChange {
    QueuedChange(std::string own_url, std::string own_blob, const Provenance& given);

    Provenance provenance() const {
        return {source, modified, relatedness, rights, has_file_rights, vectors};
    }

    std::string url;
    std::string blob;
    size_t bytes;  // of the document when it is unpacked, and of this change
    std::string source;
    std::optional<Time> modified;
    Relatedness relatedness;
    std::string rights;
    bool has_file_rights;
    std::string vectors;
};

class ParallelBatch {
public:
    ParallelBatch(const IndexSettings& settings, size_t memory_budget);

    // Adds the changes, which are in order, and moves from them. A single change may be too large,
    // as in Batch::add(), and then the result is false. Several must together be small beside the
    // budget.
    bool add(std::span<QueuedChange> changes);

    size_t memory() const;
    size_t memory_to_write() const;

    // Returns the last change of each URL, in the order of the URLs.
    std::vector<const Batch::Entry*> latest() const;

private:
    // Some entries of one lane that follow each other.
    struct Stretch {
        const Batch* lane;
        size_t first;
        size_t count;
    };

    const IndexSettings& settings_;
    size_t memory_budget_;
    std::deque<Batch> lanes_;
    std::vector<Stretch> stretches_;  // in the order of the changes
};

}  // namespace ds
