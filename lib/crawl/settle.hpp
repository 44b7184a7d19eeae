// Takes records into the ledger. All within the caller's transaction.
#pragma once

#include "crawl/frontier.hpp"

namespace ds {

// A record without a ticket takes effect at once.
Outcome write_plainly(Ledger& ledger, const Record& record);

// The visit that the ticket was given for, if it is of the open run.
std::optional<Visit> visit_for(RunLog& log, const RunState& run, std::string_view ticket);

// The ticket came back on a record that is of no use.
void give_up_on(RunLog& log, Visit visit);

class Settler {
public:
    Settler(RunLog& log, const Config& config) : log_(log), frontier_(log, config) {}

    Frontier& frontier() { return frontier_; }

    // Settles the visit and follows the links. What would change or remove a document is held
    // until the end of the run.
    Outcome settle(Visit visit, const Record& record);
    // Settles every outstanding ticket as if its document were to be kept, and gives their number.
    size_t skip_lost();
    // Must come before a commit.
    void wrap_up();

private:
    Outcome settle_page(const Page& old, Visit visit, const Record& record);
    Outcome settle_control(const Page& request, const Visit& visit, const Record& record);
    Outcome settle_part(const Page& whole, const Visit& visit, const Record& record);

    RunLog& log_;
    Frontier frontier_;
    // A table may have millions of parts, so these are not looked up and written for each.
    Page whole_;
    std::unordered_map<PageId, int64_t> parts_;
};

}  // namespace ds
