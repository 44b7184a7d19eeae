// Runs the pipelines until nothing is due: each bridge's exchange, then start, rounds and finish.
#pragma once

#include "base/store.hpp"
#include "run/finish.hpp"
#include "run/start.hpp"

namespace ds {

struct RunOptions {
    StartOptions start;
    bool force = false;
    bool skip_lost = false;
    bool json = false;
    bool dry_run = false;
    bool full = false;                   // ask bridges for everything
    std::vector<std::string> overrides;  // the -o lines, for the stages
};

// Each holds the store's run lock, and prints the summary if there is one.
Exit run_whole(const Store& store, const Config& config, const RunOptions& options);
Exit run_start(const Store& store, const Config& config, const RunOptions& options);
Exit run_finish(const Store& store, const Config& config, const RunOptions& options);
Exit run_clear(const Store& store, const Config& config, const RunOptions& options);

// The pipelines as a shell would take them. Every tool gets `flags`.
std::vector<std::string> describe_run(Config config, const RunOptions& options,
                                      const std::vector<std::string>& flags);

}  // namespace ds
