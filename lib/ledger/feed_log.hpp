// Records each bridge's latest exchange in the ledger.
#pragma once

#include "ledger/run_log.hpp"

namespace ds {

// The ledger stores these numbers.
enum class ExchangeStep {
    none,
    asked,  // the feed was requested, but is not stored yet
    stored,
    confirmed,
};

struct Exchange {
    SourceId source = 0;
    int64_t number = 0;
    ExchangeStep step = ExchangeStep::none;
    // When a bridge sends a full feed, it marks its deleted rows as done without listing them. So
    // once a full feed was requested, ds requests only full feeds until the sweep of one is
    // committed.
    bool full_pending = true;
    std::string flaw;     // what is wrong with the stored feed, if anything
    uint32_t parser = 0;  // the parser_version when the feed was requested
};

struct FeedEntry {
    int64_t id = 0;
    SourceId source = 0;
    std::string url;
    Op op = Op::put;
    std::optional<Time> time;
    Outcome outcome = Outcome::queued;
    bool failed = false;  // the bridge is sent "err" for it, and it stays due

    // Whether the next exchange tries this entry again.
    bool is_due() const { return failed || outcome == Outcome::queued || outcome == Outcome::held; }
};

class FeedLog {
public:
    explicit FeedLog(Ledger& ledger) : database_(ledger.database_) {}

    Exchange exchange(SourceId source);
    void save(const Exchange& exchange);

    // Forgets the finished entries, or all entries if `forget_all` is set, and queues the rest
    // again.
    void carry_over(SourceId source, bool forget_all);
    // Replaces any entry for the same URL.
    void add(const FeedEntry& entry);
    void save(const FeedEntry& entry);
    std::optional<FeedEntry> entry(int64_t id);
    // Returns the next batch of entries whose ids are greater than `id`, in order.
    std::vector<FeedEntry> entries_after(SourceId source, int64_t id);
    // `visit` may change entries.
    void each_entry(SourceId source, const std::function<void(FeedEntry&)>& visit);
    bool has_queued(SourceId source);
    // Returns the source's pages that have no "put" entry. A part is covered by the entry of the
    // page that it belongs to.
    std::vector<PageId> unlisted(SourceId source);

private:
    Database& database_;
};

// No two entries ever have the same id, so a ticket of an earlier exchange settles nothing.
std::string ticket_for(const FeedEntry& entry);
std::optional<int64_t> entry_id_in(std::string_view ticket);

}  // namespace ds
