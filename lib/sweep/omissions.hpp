// Tells the operator what a run has left out, cut short or ignored although it was probably wanted.
#pragma once

#include "crawl/run_scope.hpp"
#include "crawl/summary.hpp"

namespace ds {

// Adds one warning for each kind, with a count, an example and the setting that changes it, and
// counts the hidden documents. What is missing can be told only if the run was `complete`.
void add_omissions(RunLog& log, const RunScope& scope, bool complete, Summary& summary);

}  // namespace ds
