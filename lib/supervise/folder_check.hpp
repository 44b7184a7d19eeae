// Lists the folders of local file trees within ds-run, so that a run which finds no changed file
// starts no stage at all.
#pragma once

#include "config/config.hpp"
#include "ledger/run_log.hpp"

namespace ds {

// Whether every source of a run is a local tree, without aliases and filters.
bool has_only_plain_trees(const Config& config);

// Settles the folders at the head of the open run's queue. Stops at the first URL that needs the
// stages, or after a second. The run must have only plain trees, and no pipe of the operator's.
void check_folders(RunLog& log, const Store& store, const Config& config);

}  // namespace ds
