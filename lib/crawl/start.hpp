// Starts a run, or resumes one that was interrupted.
#pragma once

#include "crawl/confinement.hpp"
#include "ledger/run_log.hpp"

namespace ds {

struct StartOptions {
    // URLs or paths. If there are none, the run uses the arguments that were given with this
    // configuration before.
    std::vector<std::string> arguments;
    bool all_due = false;
    bool refetch = false;
    std::optional<size_t> budget;
    std::string pipeline;
    Confinement confinement;
};

// Throws what start_run() would throw for a new store, so that a failed command creates no ledger.
void require_something_to_crawl(const Config& config, const std::vector<std::string>& arguments);

// Queues the start URLs and commits.
void start_run(RunLog& log, const Config& config, const StartOptions& options);

// Returns the URL for an argument. A known folder keeps its final slash even while it is missing.
std::string argument_url(RunLog& log, std::string_view argument);

}  // namespace ds
