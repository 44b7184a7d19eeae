// Prints the output of the ds-run options that only list something and do not crawl.
#pragma once

#include "cli/run/rounds.hpp"

namespace ds {

// Implements --print.
void print_pipeline(const PlannedRun& planned, const RunOptions& options);

// Implements --list-hooks.
Exit print_hooks(const Context& context);

}  // namespace ds
