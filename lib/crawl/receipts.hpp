// What happened to one page, as events.
#pragma once

#include "ledger/run_log.hpp"

namespace ds {

// Appends a line for each, in the order in which they happened.
void write_receipts(const Record& record, Outcome outcome, std::string& out);

}  // namespace ds
