// Which domains ds-run works on, and with which configurations.
#pragma once

#include "cli/tools.hpp"

namespace ds {

struct PlannedRun {
    Store store;
    Path file;  // as it was named
    Config config;
    bool is_missing = false;  // the store remembers the file, but it does not exist any more
};

// Every configuration is read and checked before anything runs. Those of one domain are adjacent.
std::vector<PlannedRun> plan_runs(const Context& context, const CrawlOptions& options);

// From the value of --shard.
Shard shard_from(const std::string& option);

}  // namespace ds
