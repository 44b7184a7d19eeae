// Updates on their way into the ledger: which must wait for the deletion guard, what they look
// like to it, and how they are let through. Runs and feeds share this.
#pragma once

#include "guard/guard.hpp"
#include "ledger/run_log.hpp"

namespace ds {

Outcome outcome_of(const Page& old, const Page& page);
Outcome outcome_of(const Proposal& proposal);

// The page as it will be if an update that is held goes through.
Page latest(RunLog& log, Page stored);

std::vector<Link> latest_links(RunLog& log, PageId page);

// Whether the page was last found to be a "not found" page with status 200.
bool was_missing(const Page& page);

// Stores the update at once, or holds it. `born` marks a new document as this run's or exchange's.
Outcome stage(RunLog& log, const Page& old, Update& update, const Record& record, int64_t born);

struct Pending {
    PageId page;
    bool swept;  // or else it has an update that is held
};

// The pages to sweep, and then the other held ones.
std::vector<Pending> pending_of(std::span<const PageId> swept, std::span<const PageId> held);

std::vector<Proposal> propose(RunLog& log, std::span<const Pending> pending);

void release(RunLog& log, PageId page);

}  // namespace ds
