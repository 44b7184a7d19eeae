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

// Tells the history, and a reader of --json, that an error has kept a run from starting or ending.
void report_failure(const Store& store, const Path& config, const Error& error,
                    const CrawlOptions& options, bool has_arguments);

// Like plan_runs(), but reports a failure for each domain that the runs were meant for.
std::vector<PlannedRun> plan_or_report(const Context& context, const CrawlOptions& options);

// Carries out "ds-run --embed".
Exit embed_only(std::span<const PlannedRun> plan, const RunOptions& run);

}  // namespace ds
