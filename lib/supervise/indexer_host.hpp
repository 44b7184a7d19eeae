// Lets a domain's Indexer program carry out a run instead of the standard pipeline. The ds-run that
// starts the program is called the host.
#pragma once

#include "supervise/driver.hpp"

namespace ds {

// Returns true if this process was started by an Indexer, directly or indirectly.
bool is_within_indexer();

// Within an Indexer, adds the flags that the host was given to `options`.
void inherit_flags(RunOptions& options);
// Within an Indexer, hands a summary to the host, which reports it.
void leave_result(const Summary& summary);

Summary host_indexer(const Store& store, const Config& config, const RunOptions& options);

}  // namespace ds
