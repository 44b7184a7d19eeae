// Does the work of ds-run --watch.
#pragma once

#include "cli/run/run_plan.hpp"
#include "supervise/driver.hpp"

namespace ds {

// Makes one whole run, and then a confined one whenever local folders change. Returns when a signal
// asks it to stop.
Exit run_and_watch(const Context& context, const CrawlOptions& options, const RunOptions& run);

}  // namespace ds
