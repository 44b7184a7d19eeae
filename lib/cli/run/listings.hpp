// What ds-run prints in place of a run.
#pragma once

#include "cli/run/rounds.hpp"

namespace ds {

// For --print.
void print_pipeline(const PlannedRun& planned, const RunOptions& options);

// For --list-hooks.
Exit print_hooks(const Context& context);

}  // namespace ds
