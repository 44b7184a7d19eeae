// Runs the pipelines until nothing is due: each bridge's exchange, then start, rounds and finish.
#pragma once

#include "base/store.hpp"
#include "crawl/start.hpp"
#include "process/process.hpp"
#include "sweep/finish.hpp"

namespace ds {

struct RunOptions {
    StartOptions start;
    bool force = false;
    bool skip_lost = false;
    bool dry_run = false;
    bool full = false;                   // ask bridges for everything
    std::vector<std::string> overrides;  // the -o lines, for the stages
};

// Each holds the store's run lock.
Summary run_whole(const Store& store, const Config& config, const RunOptions& options);
void run_start(const Store& store, const Config& config, const RunOptions& options);
Summary run_finish(const Store& store, const Config& config, const RunOptions& options);
void run_clear(const Store& store, const Config& config, const RunOptions& options);

// An index that stays behind is one of the summary's problems. The caller is the writer.
void publish_run(Ledger& ledger, const Store& store, const Config& config, Summary& summary);

// What a stage needs to know. Options go through the environment, since they may hold secrets.
Environment environment_for(const Store& store, const Config& config, const RunOptions& options);

std::string describe_indexer(const Store& store, const Config& config);

// The pipelines as a shell would take them. Every tool gets `flags`.
std::vector<std::string> describe_run(const Store& store, Config config, const RunOptions& options,
                                      const std::vector<std::string>& flags);

}  // namespace ds
