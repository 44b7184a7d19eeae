// Chooses the stages of a run, and runs them.
#pragma once

#include "base/process.hpp"
#include "base/store.hpp"
#include "ledger/run_log.hpp"

namespace ds {

struct StageSpec {
    std::string name;  // of a tool; empty for the user's own commands
    std::vector<std::string> words;
};

// Only those that the configuration needs. `own` stands between ds-list and ds-index, if given.
std::vector<StageSpec> choose_stages(const Config& config, const std::string& own);

// As a shell would take it. Every tool gets `flags`, and ds-list the arguments too.
std::string describe_stages(std::vector<StageSpec> stages, const std::vector<std::string>& flags,
                            const std::vector<std::string>& arguments);

struct Stop {
    std::string message;
    Exit exit = Exit::incomplete;
    bool resumable = true;  // or else the run is finished as far as it came
};

// Runs the stages once, to their end, and shows progress. If one dies, all are ended.
std::optional<Stop> run_stages(const std::vector<StageSpec>& stages, const Environment& environment,
                               SignalWatch& signals, RunLog& log);

}  // namespace ds
