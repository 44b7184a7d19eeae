// The ledger's pages as records.
#pragma once

#include "ledger/ledger.hpp"

namespace ds {

// In the order of their URLs, with their links, and with their fields if those are asked for.
void each_stored_record(Ledger& ledger, bool with_fields, const std::function<void(Record&)>& emit);

// One page, with its links.
Record stored_record(Ledger& ledger, const Page& page, bool with_fields);

// Throws unless what the ledger holds of the page is what was written.
void require_intact(Ledger& ledger, const Page& page);

}  // namespace ds
