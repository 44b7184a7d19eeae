// Turns the ledger's pages into records.
#pragma once

#include "ledger/ledger.hpp"

namespace ds {

// Emits a record for each page, in URL order. The records have links, and fields if `with_fields`
// is true.
void each_stored_record(Ledger& ledger, bool with_fields, const std::function<void(Record&)>& emit);

// Returns the record for one page, with its links.
Record stored_record(Ledger& ledger, const Page& page, bool with_fields);

// Throws if the ledger's copy of the page is damaged.
void require_intact(Ledger& ledger, const Page& page);

}  // namespace ds
