// Tells the operator what a run has left out, cut short or ignored although it was probably wanted.
#pragma once

#include "crawl/run_scope.hpp"
#include "crawl/summary.hpp"

namespace ds {

// Adds one warning for each kind of omission, with a count, an example and the setting that changes
// it. Also counts the hidden documents. Dead ends and unused rules are reported only if the run was
// `complete`.
void add_omissions(RunLog& log, const RunScope& scope, bool complete, Summary& summary);

}  // namespace ds
