// Finds the rules of a configuration that match nothing, which is most often a slip in a pattern.
#pragma once

#include "crawl/run_scope.hpp"
#include "crawl/summary.hpp"

namespace ds {

// Adds a warning for each kind of rule. The run must have been complete.
void report_unused_rules(RunLog& log, const RunScope& scope, Summary& summary);

}  // namespace ds
