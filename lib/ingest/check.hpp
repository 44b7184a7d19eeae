// Verifies a store, and rebuilds its indexes.
#pragma once

#include "config/config.hpp"
#include "ledger/ledger.hpp"

namespace ds {

// Reads all of the ledger and the indexes, and compares them. Throws if there is a fault. Where the
// ledger can be written, a damaged document is marked so that the next run fetches it again.
void check_store(Ledger& ledger, const Store& store, const Config& config);

// Rebuilds the indexes. A damaged document is left out until the next run fetches it again. Unless
// `force` is true, throws if the ledger is empty and an index holds another ledger's documents.
void rebuild_store(Ledger& ledger, const Store& store, const Config& config, bool force);

}  // namespace ds
