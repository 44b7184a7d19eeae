// Decides which updates must wait for the deletion guard, describes them to the guard as proposals,
// and applies them afterwards. Runs and feeds both use this module.
#pragma once

#include "guard/guard.hpp"
#include "ledger/run_log.hpp"

namespace ds {

Outcome outcome_of(const Page& old, const Page& page);
Outcome outcome_of(const Proposal& proposal);

// Returns the page as it will be once its held update, if any, is applied.
Page latest(RunLog& log, Page stored);

std::vector<Link> latest_links(RunLog& log, PageId page);

// Returns true if the page was last found to be a "not found" page with status 200.
bool was_missing(const Page& page);

// Stores the update at once, or holds it. A new document gets `born`, which identifies the current
// run or exchange.
Outcome stage(RunLog& log, const Page& old, Update& update, const Record& record, int64_t born);

struct Pending {
    PageId page;
    bool swept;  // if false, the page has a held update
};

// Returns the pages to sweep, followed by the other pages that have held updates.
std::vector<Pending> pending_of(std::span<const PageId> swept, std::span<const PageId> held);

std::vector<Proposal> propose(RunLog& log, std::span<const Pending> pending);

void release(RunLog& log, PageId page);

}  // namespace ds
