// Chooses the stages of a run, and runs them.
#pragma once

#include <functional>

#include "config/config.hpp"
#include "process/process.hpp"
#include "process/signals.hpp"

namespace ds {

struct StageSpec {
    std::string name;  // of a tool; empty for the user's own commands
    std::vector<std::string> words;
    Path folder;  // in which the user's own commands run; empty for the current one
};

using Stages = std::vector<StageSpec>;

// Returns `first`, followed by the stages that the configuration needs. The user's `own` commands,
// if given, replace the fetchers and ds-parse.
Stages choose_stages(StageSpec first, const Config& config, const OwnPipe& own);
StageSpec list_stage(const std::string& own);
StageSpec bridge_stage(const Source& bridge, std::vector<std::string> flags);

// Returns the stages as a shell pipeline. Every tool gets `flags`.
std::string describe_stages(Stages stages, const std::vector<std::string>& flags);

struct Stop {
    std::string message;
    Exit exit = Exit::incomplete;
    bool resumable = true;  // if false, the run is finished with what it has so far
    bool interrupted = false;

    static Stop by_signal() {
        return {.message = "interrupted; run again to resume", .interrupted = true};
    }
};

// Runs the stages once, to their end, and shows `status` as progress. If one stage dies, all are
// ended.
std::optional<Stop> run_stages(const Stages& stages, const Environment& environment,
                               SignalWatch& signals, const std::function<std::string()>& status);

// Returns the stages that add the missing vectors to a store.
Stages embedding_stages();

}  // namespace ds
