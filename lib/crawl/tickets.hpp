// Hands out the tickets of the open run, each once.
#pragma once

#include "base/stream.hpp"
#include "ledger/run_log.hpp"

namespace ds {

// Writes a record for each URL that is due now.
void issue_tickets(RunLog& log, Output& output);

// Goes on until nothing is due or outstanding. Throws, for exit 75, if the outstanding tickets
// are still not settled after longer than any fetch can take.
void follow_tickets(RunLog& log, const Config& config, Output& output);

// Whether issue_tickets() would write anything.
bool has_due(RunLog& log);

}  // namespace ds
