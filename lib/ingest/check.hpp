// Verifies a store.
#pragma once

#include "config/config.hpp"
#include "ledger/ledger.hpp"

namespace ds {

// Reads all of the ledger and the indexes, and compares them. Throws if there is a fault. Where the
// ledger can be written, a damaged document is marked so that the next run fetches it again.
void check_store(Ledger& ledger, const Store& store, const Config& config);

// Makes the indexes anew. A damaged document is left out until the next run fetches it again.
// Unless it is forced, it throws if an empty ledger would replace the documents of another.
void rebuild_store(Ledger& ledger, const Store& store, const Config& config, bool force);

}  // namespace ds
