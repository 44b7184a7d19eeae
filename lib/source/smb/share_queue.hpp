// Fetches from shares on a thread of its own, one record after another, so that a slow server holds
// up no transfer from the web.
#pragma once

#include "process/jobs.hpp"
#include "source/smb/shares.hpp"

namespace ds {

class ShareQueue {
public:
    void add(Record record, Clearance clearance, const Scope& scope, bool leaves_unread) {
        waiting_.push_back({std::move(record), std::move(clearance), &scope, leaves_unread});
        start_next();
    }

    size_t unfinished() const { return waiting_.size() + running_.size(); }

    // Returns a descriptor that becomes readable when pass_on() has something to emit.
    int signal() const { return running_.signal(); }

    void pass_on(const Listing::Emit& emit) {
        for (const std::vector<Record>& records : running_.take_finished()) {
            start_next();
            std::ranges::for_each(records, emit);
        }
    }

private:
    struct Waiting {
        Record record;
        Clearance clearance;
        const Scope* scope;
        bool leaves_unread;
    };

    void start_next() {
        if (running_.size() > 0 || waiting_.empty()) {
            return;
        }
        running_.start([this, job = std::move(waiting_.front())]() mutable {
            std::vector<Record> records;
            shares_.fetch(job.record, job.clearance, *job.scope, job.leaves_unread,
                          [&](const Record& piece) { records.push_back(piece); });
            records.push_back(std::move(job.record));
            return records;
        });
        waiting_.pop_front();
    }

    Shares shares_;
    std::deque<Waiting> waiting_;
    Jobs<std::vector<Record>> running_;
};

}  // namespace ds
