// The ledger's account of each bridge's latest exchange.
#pragma once

#include "ledger/run_log.hpp"

namespace ds {

// The numbers are stored.
enum class ExchangeStep {
    none,
    asked,  // the feed was requested, and is not stored
    stored,
    confirmed,
};

struct Exchange {
    SourceId source = 0;
    int64_t number = 0;
    ExchangeStep step = ExchangeStep::none;
    // A full feed marks deleted rows as done without listing them, so once one was asked for,
    // every feed is a full one until its sweep is committed.
    bool full_pending = true;
    std::string flaw;  // of the stored feed
    uint32_t parser = 0;  // the parser_version when the feed was requested
};

struct FeedEntry {
    int64_t id = 0;
    SourceId source = 0;
    std::string url;
    Op op = Op::put;
    std::optional<Time> time;
    Outcome outcome = Outcome::queued;
    bool failed = false;  // it is reported with err, and stays due

    // Whether the next exchange takes it up again.
    bool is_due() const { return failed || outcome == Outcome::queued || outcome == Outcome::held; }
};

class FeedLog {
public:
    explicit FeedLog(Ledger& ledger) : database_(ledger.database_) {}

    Exchange exchange(SourceId source);
    void save(const Exchange& exchange);

    // Forgets the entries that are done, or all, and makes the others due again.
    void carry_over(SourceId source, bool forget_all);
    // Replaces an entry for the same URL.
    void add(const FeedEntry& entry);
    void save(const FeedEntry& entry);
    std::optional<FeedEntry> entry(int64_t id);
    // Some of those whose ids are above this one, in order.
    std::vector<FeedEntry> entries_after(SourceId source, int64_t id);
    // `visit` may change entries.
    void each_entry(SourceId source, const std::function<void(FeedEntry&)>& visit);
    bool has_queued(SourceId source);
    // The source's pages that no entry puts, nor an entry for the page that they are a part of.
    std::vector<PageId> unlisted(SourceId source);

private:
    Database& database_;
};

// No two entries ever have the same id, so a ticket of an earlier exchange settles nothing.
std::string ticket_for(const FeedEntry& entry);
std::optional<int64_t> entry_id_in(std::string_view ticket);

}  // namespace ds
