// The interface through which an index, embedded or on a cluster, is kept up to date.
#pragma once

#include <memory>

#include "index/format/manifest.hpp"
#include "index/write/indexed.hpp"

namespace ds {

// A temporary failure throws an Error with exit status 75.
class IndexSink {
public:
    IndexSink() = default;
    IndexSink(const IndexSink&) = delete;
    IndexSink& operator=(const IndexSink&) = delete;
    virtual ~IndexSink() = default;

    // Returns the manifest of the last commit, or nothing if there has been none.
    virtual std::optional<Manifest> manifest() = 0;
    // Checks as much of the index as possible, and returns the number of documents.
    virtual uint64_t verify() = 0;

    // Continues from the manifest, or starts an empty index if its watermark is 0.
    virtual void start(Manifest manifest) = 0;
    // An empty blob deletes the document.
    virtual void apply(uint64_t change, std::string url, std::string blob,
                       const Provenance& provenance) = 0;
    // Does all the work of commit() except raising the watermark.
    virtual void prepare() = 0;
    virtual void commit(uint64_t watermark) = 0;

    // Removes all traces of deleted documents from the index's files. Call it only after a commit,
    // or before any change.
    virtual void compact() = 0;
};

std::unique_ptr<IndexSink> folder_sink(Path folder, size_t memory_budget);

}  // namespace ds
