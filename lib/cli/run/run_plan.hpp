// Decides which domains ds-run works on, and with which configurations.
#pragma once

#include "cli/command_line.hpp"

namespace ds {

// The options of ds-run.
struct CrawlOptions {
    bool print = false;
    bool start = false;
    bool finish = false;
    bool clear = false;
    bool list_hooks = false;
    bool dont_ask = false;
    bool dry_run = false;
    bool watch = false;
    bool tune = false;
    bool embed = false;
    bool force = false;
    bool json = false;
    bool all_due = false;
    bool refetch = false;
    bool full = false;
    std::optional<size_t> budget;
    std::string pipe;
    std::string shard;
    std::string lost = "fail";
};

struct PlannedRun {
    Store store;
    Path file;  // the configuration file, spelt as it was given
    Config config;
    bool is_missing = false;  // the store remembers the file, but it does not exist any more
};

// Reads and checks every configuration before anything runs. The runs of one domain are adjacent in
// the result.
std::vector<PlannedRun> plan_runs(const Context& context, const CrawlOptions& options);

}  // namespace ds
