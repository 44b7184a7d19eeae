// What follows a run: its hook, and then the end, a wait or another run.
#pragma once

#include "base/store.hpp"
#include "config/config.hpp"
#include "crawl/summary.hpp"

namespace ds {

// It gets the summaries on standard input. False if it failed.
bool run_hook(const Store& store, const Config& config, std::span<const Summary> summaries);

// Whether there is to be another run. It waits as onCompletion says.
bool goes_on(const Store& store, const Config& config, size_t runs);

struct HookScript {
    Path path;
    std::string description;
};

// The scripts that are named cmdHook and then letters or digits, in the order of their names.
std::vector<HookScript> list_hooks(const Path& folder);

}  // namespace ds
