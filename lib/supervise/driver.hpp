// Carries out a run. It first exchanges a feed with each bridge, then starts the run, repeats the
// pipeline until nothing is due, and finishes the run.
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
    bool watches = false;
    bool full = false;                   // ask bridges for everything
    std::vector<std::string> overrides;  // the -o lines, for the stages
};

// Thrown by a confined run, which would make an open run impossible to resume.
class RunIsOpen : public Locked {
public:
    RunIsOpen(const Store& store, bool paused)
        : Locked(fmt::format("a run is open in {}", store.folder().string())), is_paused(paused) {}

    bool is_paused;  // -n has ended it on purpose
};

// Each of these functions holds the store's run lock while it works.
Summary run_whole(const Store& store, const Config& config, const RunOptions& options);
void run_start(const Store& store, const Config& config, const RunOptions& options);
Summary run_finish(const Store& store, const Config& config, const RunOptions& options);
void run_clear(const Store& store, const Config& config, const RunOptions& options);

// Brings the indexes up to date. An index that falls behind is added to the summary's problems. The
// caller must hold the writer lock.
void publish_run(Ledger& ledger, const Store& store, const Config& config, Summary& summary);

// Returns the environment for a stage. The -o lines go through the environment, because they may
// hold secrets.
Environment environment_for(const Store& store, const Config& config, const RunOptions& options);

std::string describe_indexer(const Store& store, const Config& config);

// Returns the run's pipelines as shell commands. Every tool gets `flags`.
std::vector<std::string> describe_run(const Store& store, Config config, const RunOptions& options,
                                      const std::vector<std::string>& flags);

}  // namespace ds
