// Carries out the planned runs with their hooks, once or as often as OnCompletion says.
#pragma once

#include "cli/run/run_plan.hpp"
#include "supervise/driver.hpp"

namespace ds {

// Returns true if the configuration's Indexer program is to carry out the run.
bool has_indexer(const Config& config);

Exit run_rounds(std::span<const PlannedRun> plan, const CrawlOptions& options,
                const RunOptions& run);

void print_summary(const Summary& summary, bool names_domain, bool as_json);

}  // namespace ds
