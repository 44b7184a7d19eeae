// Carries out the planned runs with their hooks, once or as often as OnCompletion says.
#pragma once

#include "cli/run/run_plan.hpp"
#include "supervise/driver.hpp"

namespace ds {

// Whether the run is left to the configuration's Indexer.
bool has_indexer(const Config& config);

Exit run_rounds(std::span<const PlannedRun> plan, const CrawlOptions& options, const RunOptions& run);

}  // namespace ds
