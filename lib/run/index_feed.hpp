// Keeps the embedded index a view of the ledger. Catching up after a crash, filling a new index
// and rebuilding one are all the same work: applying the changes above a watermark.
#pragma once

#include "base/store.hpp"
#include "base/worker.hpp"
#include "config/config.hpp"
#include "index/writer.hpp"
#include "ledger/ledger.hpp"

namespace ds {

// The caller holds the store's writer lock, and calls only between transactions.
class IndexFeed {
public:
    enum class Start { as_it_is, afresh };

    IndexFeed(Ledger& ledger, const Store& store, const Config& config, Start start);

    // Hands the second thread as many of the committed changes as it has room for.
    void catch_up();
    // Makes all of them searchable and durable.
    void publish();
    bool is_published() const { return published_ == fed_; }

private:
    // False if there was no change to hand over.
    bool feed_chunk();

    Ledger& ledger_;
    uint64_t fed_ = 0;
    std::optional<uint64_t> published_;
    std::unique_ptr<IndexWriter> writer_;
    Worker worker_;
};

// Reads all of the ledger and the index, and compares them. Throws at the first fault.
void check_store(Ledger& ledger, const Store& store);

}  // namespace ds
