// Has a domain's own Indexer carry out a run, in place of the stock pipeline.
#pragma once

#include "supervise/driver.hpp"

namespace ds {

// Whether this process was started by an Indexer, however indirectly.
bool is_within_indexer();

// There, takes over the flags that the host was given.
void inherit_flags(RunOptions& options);
// There, hands a summary to the host, which reports it.
void leave_result(const Summary& summary);

Summary host_indexer(const Store& store, const Config& config, const RunOptions& options);

}  // namespace ds
