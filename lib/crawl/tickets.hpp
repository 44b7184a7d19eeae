// Hands out the tickets of the open run, each once.
#pragma once

#include "base/stream.hpp"
#include "ledger/run_log.hpp"

namespace ds {

// Returns the record that asks a fetcher for the page.
Record ticket_record(const RunState& run, Page page, const Visit& visit);

// Writes a record for each URL that is due now.
void issue_tickets(RunLog& log, Output& output);

// Keeps writing records until no URL is due and no ticket is outstanding. Throws, with exit status
// 75, if no ticket is settled for longer than any fetch can take.
void follow_tickets(RunLog& log, const Config& config, Output& output);

// Returns true if issue_tickets() would write anything.
bool has_due(RunLog& log);

}  // namespace ds
