// Describes what happened to one page as a series of events, for ds-index --receipts.
#pragma once

#include "ledger/run_log.hpp"

namespace ds {

// Appends a JSON line for each event, in the order in which the events happened.
void write_receipts(const Record& record, Outcome outcome, std::string& out);

}  // namespace ds
