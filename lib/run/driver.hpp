// Runs the pipeline until nothing is due: start, rounds, finish.
#pragma once

#include "base/process.hpp"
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
    std::vector<std::string> overrides;  // the -o lines, for the stages
};

// Each holds the store's run lock, and prints the summary if there is one.
Exit run_whole(const Store& store, const Config& config, const RunOptions& options);
Exit run_start(const Store& store, const Config& config, const RunOptions& options);
Exit run_finish(const Store& store, const Config& config, const RunOptions& options);
Exit run_clear(const Store& store, const Config& config, const RunOptions& options);

bool is_run_open(const Store& store);

// The configuration file of the store's last run, if there was one.
Path last_config(const Store& store);

// The configuration files to run with when none is named; an empty path stands for no file.
// Arguments take the one that they were crawled with. Without any, it is all that have sources.
std::vector<Path> remembered_configs(const Store& store, const std::vector<std::string>& arguments);

}  // namespace ds
