// Runs the user's Indexer program or hook, and waits for it to end.
#pragma once

#include "config/config.hpp"
#include "process/process.hpp"
#include "process/signals.hpp"

namespace ds {

struct HelperResult {
    std::string failure;  // empty on success
    int status = 0;
    bool interrupted = false;
};

// The helper inherits the environment, because the stages that it starts may need secrets from
// there. Its output goes to standard error. When it ends, the processes that it started are ended
// too.
HelperResult run_helper(const Helper& helper, Environment environment, int input,
                        Seconds time_limit, SignalWatch& signals);

}  // namespace ds
