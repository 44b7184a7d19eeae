// Runs the operator's own indexer or hook, to its end.
#pragma once

#include "config/config.hpp"
#include "process/process.hpp"
#include "process/signals.hpp"

namespace ds {

struct HelperResult {
    std::string failure;  // empty if it ended well
    int status = 0;
    bool interrupted = false;
};

// It inherits the environment, since the stages that it starts may need secrets from there. What
// it prints goes to standard error. Whatever it has started is ended with it.
HelperResult run_helper(const Helper& helper, Environment environment, int input,
                        Seconds time_limit, SignalWatch& signals);

}  // namespace ds
