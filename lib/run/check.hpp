// Verifies a store.
#pragma once

#include "base/store.hpp"
#include "config/config.hpp"
#include "ledger/ledger.hpp"

namespace ds {

// Reads all of the ledger and the indexes, and compares them. Throws at the first fault.
void check_store(Ledger& ledger, const Store& store, const Config& config);

}  // namespace ds
