// An index of either kind, as the one who keeps it up to date sees it.
#pragma once

#include <memory>

#include "index/format/manifest.hpp"
#include "index/write/indexed.hpp"

namespace ds {

// What may pass by itself is thrown as an Error for exit 75.
class IndexSink {
public:
    IndexSink() = default;
    IndexSink(const IndexSink&) = delete;
    IndexSink& operator=(const IndexSink&) = delete;
    virtual ~IndexSink() = default;

    // Returns the manifest of the last commit, or nothing if there has been none.
    virtual std::optional<Manifest> manifest() = 0;
    // Reads what it can of the index, and counts the documents.
    virtual uint64_t verify() = 0;

    // Goes on from the manifest, or starts afresh if its watermark is 0.
    virtual void start(Manifest manifest) = 0;
    // An empty blob deletes.
    virtual void apply(uint64_t change, std::string url, std::string blob,
                       const Provenance& provenance) = 0;
    // Does all of commit() but raise the watermark.
    virtual void prepare() = 0;
    virtual void commit(uint64_t watermark) = 0;
};

std::unique_ptr<IndexSink> folder_sink(Path folder, size_t memory_budget);

}  // namespace ds
