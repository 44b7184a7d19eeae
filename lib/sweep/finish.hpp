// Ends a run: lets the held updates through the guard, sweeps, and folds duplicates.
#pragma once

#include "crawl/summary.hpp"

namespace ds {

struct FinishOptions {
    bool force = false;
    bool skip_lost = false;
    // Why the run stopped early, if it did. It then stays open, to be resumed.
    std::optional<std::string> interruption;
    // Is called for every document that the run adds, changes, removes or holds back.
    std::function<void(const std::string& url, Outcome)> on_change;
};

// Finishes the run in one transaction. The caller must then bring the index up to date.
Summary finish_run(RunLog& log, const Config& config, const FinishOptions& options);

// Removes the sources of these arguments, with their documents. With no arguments, removes
// everything. Returns the number of documents removed.
size_t clear_sources(RunLog& log, const std::vector<std::string>& arguments);

}  // namespace ds
