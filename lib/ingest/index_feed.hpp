// Keeps every index in step with the ledger. Catching up after a crash or an outage, filling a new
// index and rebuilding one are all the same work: applying the changes above the index's watermark.
#pragma once

#include <atomic>
#include <deque>

#include "index/write/sink.hpp"
#include "ledger/ledger.hpp"
#include "process/worker.hpp"
#include "search/places.hpp"

namespace ds {

std::unique_ptr<IndexSink> open_sink(const IndexAddress& address, const Store& store,
                                     size_t memory_budget);

// Returns the settings and synonyms that the store's indexes were last given.
std::optional<Manifest> index_model(const Store& store);

// Returns the Embed line of the configuration. Without a configuration file, the line that the
// indexes were last given applies. The URL is empty if there is none.
EmbedServer embed_server_for(const Store& store, const Config& config);

// Throws if any reachable index was built from another ledger. Changes nothing.
void require_own_indexes(const Ledger& ledger, const Store& store, const Config& config);

// Whether all the indexes are folders that lack no change, and need no rebuild and no purge.
bool are_indexes_current(Ledger& ledger, const Store& store, const Config& config);

// The caller must hold the store's writer lock, and must not call within a transaction. An index
// that cannot be reached falls behind, and does not delay the others.
class IndexFeed {
public:
    enum class Start { as_it_is, afresh };

    // Without a configuration file the indexes keep their settings, or take those of `model`.
    IndexFeed(Ledger& ledger, const Store& store, const Config& config, Start start,
              std::optional<Manifest> model = {});

    // Hands each index's thread as many of the committed changes as it has room for.
    void catch_up();
    // Makes all committed changes searchable and durable.
    IndexFeed& publish();
    bool is_published() const;

    // Removes all traces of deleted documents from the indexes. Call publish() first.
    void compact();
    // Throws, with exit status 75, if an index has fallen behind or a damaged document was left
    // out.
    void require_current() const;

private:
    struct Target {
        IndexAddress address;
        Share share;
        uint64_t fed = 0;
        std::optional<uint64_t> published;
        std::string outage;
        Clock::time_point outage_time;
        std::unique_ptr<std::atomic<size_t>> backlog_bytes;  // of the blobs queued for the worker
        std::unique_ptr<IndexSink> sink;
        std::unique_ptr<Worker> worker;  // none during an outage
    };

    // Calls `step` for each index that can be reached.
    void each_target(const std::function<void(Target&)>& step);
    static void attempt(Target& target, const std::function<void(Target&)>& step);
    void open(Target& target);
    Manifest starting_point(const Target& target, const std::optional<Manifest>& old);
    void drop_damaged_documents();
    // Returns false if there was no change to hand over.
    bool feed_chunk(Target& target);

    Ledger& ledger_;
    Store store_;
    Start start_;
    uint64_t last_seen_;  // no index has been given a later change
    size_t memory_budget_;
    Manifest model_;
    size_t damaged_ = 0;
    std::deque<Target> targets_;
};

}  // namespace ds
