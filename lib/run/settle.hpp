// Takes records into the ledger. All within the caller's transaction.
#pragma once

#include "run/frontier.hpp"

namespace ds {

// A record without a ticket takes effect at once.
Outcome write_plainly(Ledger& ledger, const Record& record);

// The visit that the ticket was given for, if it is of the open run.
std::optional<Visit> visit_for(RunLog& log, const RunState& run, std::string_view ticket);

// Settles the visit and follows the links. What would change or remove a document is held until
// the end of the run.
void settle(Frontier& frontier, Visit visit, const Record& record);

// The ticket came back on a record that is of no use.
void give_up_on(RunLog& log, Visit visit);

// Settles every outstanding ticket as if its document were to be kept, and gives their number.
size_t skip_lost(Frontier& frontier);

}  // namespace ds
