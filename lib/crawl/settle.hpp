// Stores records in the ledger. Everything happens within the caller's transaction.
#pragma once

#include "crawl/frontier.hpp"
#include "guard/access_rules.hpp"

namespace ds {

// A record without a ticket takes effect at once.
Outcome write_plainly(Ledger& ledger, const Record& record, const AccessRules& rules);

// Returns the ticket's visit, or nothing if the ticket does not belong to the open run.
std::optional<Visit> visit_for(RunLog& log, const RunState& run, std::string_view ticket);

// Marks the visit as lost, because its ticket came back on an unusable record.
void give_up_on(RunLog& log, Visit visit);

class Settler {
public:
    Settler(RunLog& log, const Config& config)
        : log_(log), frontier_(log, config), rules_(log, frontier_.scope().config()) {}

    Frontier& frontier() { return frontier_; }

    // Settles the visit and follows the links. An update that would change or remove a document is
    // held until the end of the run.
    Outcome settle(Visit visit, const Record& record);
    // Settles every outstanding ticket as if its record said "keep". Returns the number of such
    // tickets.
    size_t skip_lost();
    // Must be called before each commit.
    void wrap_up();

private:
    Outcome settle_page(const Page& old, Visit visit, const Record& record);
    Outcome settle_control(const Page& request, const Visit& visit, const Record& record);
    Outcome settle_part(const Page& whole, const Visit& visit, const Record& record);

    RunLog& log_;
    Frontier frontier_;
    AccessRules rules_;
    // A table may have millions of parts, so the parent page and the counts of parts are kept in
    // memory until wrap_up().
    Page whole_;
    std::unordered_map<PageId, int64_t> parts_;
};

}  // namespace ds
