// Does the work of ds-index: stores records in the ledger in batches, and updates the index.
#pragma once

#include <set>

#include "base/log.hpp"
#include "crawl/settle.hpp"
#include "erasure/erasures.hpp"
#include "ingest/index_feed.hpp"

namespace ds {

class Intake {
public:
    // Without `start` only the ledger is written. Takes the store's writer lock.
    Intake(const Store& store, const Config& config, std::optional<IndexFeed::Start> start);

    // Makes the intake pass each page's events to `write`, once they are committed.
    void give_receipts(std::function<void(std::string_view)> write) {
        write_receipts_ = std::move(write);
    }

    // Throws BadRecord.
    void take(const Record& record);
    // Commits after a short pause in the input, and publishes after a longer one. `readable` waits
    // up to the given time for input, and returns true if there is some.
    void idle(const std::function<bool(std::chrono::milliseconds)>& readable);
    void finish();
    // Throws, with exit status 75, if an index could not be brought up to date.
    void require_current() const {
        if (feed_) {
            feed_->require_current();
        }
    }

private:
    void follow_erasures();
    void begin();
    Outcome settle(const Record& record);
    void note_refusal(const Record& record, Outcome outcome);
    void hide_refused();
    void commit();
    void publish();

    Store store_;
    const Config& config_;
    Fd lock_;
    Ledger ledger_;
    RunLog log_;
    AccessRules rules_;
    std::optional<IndexFeed> feed_;
    Erasures erasures_;
    std::string erasures_stamp_;
    std::optional<Settler> settler_;
    std::set<SourceId> fed_sources_;  // bridges that got entries in this transaction

    RunState run_;        // as of this transaction
    std::string ticket_;  // of the last record, if that was a part
    std::optional<Visit> visit_;
    size_t batch_bytes_ = 0;
    size_t unmoved_bytes_ = 0;  // committed since the last checkpoint was started
    Clock::time_point batch_start_;
    Clock::time_point last_publication_ = Clock::now();
    Clock::duration publication_time_{0};
    Clock::duration commit_time_{0};

    std::array<size_t, outcome_count> plain_outcomes_{};
    // The refusals among the records without tickets, for one origin.
    struct Refusals {
        std::vector<std::string> urls;
        size_t documents_read = 0;
        bool read_since = false;  // a document has come after the last refusal
    };
    StringMap<Refusals> refusals_;

    Progress progress_;
    std::function<void(std::string_view)> write_receipts_;
    std::string receipts_;
};

}  // namespace ds
