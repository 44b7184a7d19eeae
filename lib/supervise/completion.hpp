// Does what follows a run: starts the hook, and then quits, waits or goes on to another run.
#pragma once

#include "base/store.hpp"
#include "config/config.hpp"
#include "crawl/summary.hpp"

namespace ds {

// Runs the hook with the summaries on its standard input. Returns false if the hook failed.
bool run_hook(const Store& store, const Config& config, std::span<const Summary> summaries);

// Waits as onCompletion says, and returns true if another run is to follow.
bool goes_on(const Store& store, const Config& config, size_t runs);

struct HookScript {
    Path path;
    std::string description;
};

// Returns the scripts whose names start with "cmdHook", except backups that end in "~", sorted by
// name.
std::vector<HookScript> list_hooks(const Path& folder);

}  // namespace ds
