#include "cli/run/rounds.hpp"

#include "base/log.hpp"
#include "base/stream.hpp"
#include "crawl/remembered.hpp"
#include "filter/logs.hpp"
#include "process/signals.hpp"
#include "supervise/completion.hpp"
#include "supervise/indexer_host.hpp"

namespace ds {
namespace {

// One pass over the planned runs, with their hooks.
class Round {
public:
    Round(const CrawlOptions& options, const RunOptions& run) : options_(options), run_(run) {}

    Exit carry_out(std::span<const PlannedRun> plan) {
        several_ = plan.front().store.domain != plan.back().store.domain;
        std::string blocked;
        for (const PlannedRun& planned : plan) {
            if (planned.store.domain == blocked) {
                continue;
            }
            take(planned);
            if (was_interrupted()) {
                return exit_;
            }
            // Starting another run in this domain would make an open run impossible to resume.
            blocked = !run_.dry_run && !planned.is_missing && is_run_open(planned.store)
                          ? planned.store.domain
                          : "";
        }
        if (common_ != nullptr) {
            call_hook(*common_, summaries_);
        }
        return exit_;
    }

    bool was_interrupted() const { return !summaries_.empty() && summaries_.back().interrupted; }

private:
    Summary run(const PlannedRun& planned) const {
        const auto& [store, file, config, is_missing] = planned;
        if (is_missing) {
            return {.domain = store.domain,
                    .problems = {fmt::format(
                        "the configuration {} is gone, so its sources were not crawled; if you "
                        "renamed the file, run once with -c and its new name",
                        file.string())}};
        }
        if (options_.finish) {
            return run_finish(store, config, run_);
        }
        if (has_indexer(config) && run_.dry_run) {
            return {.domain = store.domain,
                    .warnings = {
                        "this domain is skipped, because a dry run does not start an Indexer"}};
        }
        return has_indexer(config) ? host_indexer(store, config, run_)
                                   : run_whole(store, config, run_);
    }

    // One domain's failure does not stop the others.
    Summary run_apart(const PlannedRun& planned) const {
        try {
            return run(planned);
        } catch (const Error& error) {
            if (!several_ && planned.config.on_completion == OnCompletion::quit) {
                throw;
            }
            return {.domain = planned.store.domain,
                    .problems = {error.what()},
                    .fatal = error.exit() == Exit::fatal};
        }
    }

    void take(const PlannedRun& planned) {
        const Summary& summary = summaries_.emplace_back(run_apart(planned));
        exit_ = worse_of(exit_, summary.exit());
        if (is_within_indexer()) {
            return leave_result(summary);
        }
        print_summary(summary, several_, options_.json);
        if (!planned.config.hook || run_.dry_run || summary.interrupted) {
            return;
        }
        if (planned.config.hook->is_common) {
            common_ = &planned;
        } else {
            call_hook(planned, {&summary, 1});
        }
    }

    void call_hook(const PlannedRun& planned, std::span<const Summary> summaries) {
        exit_ =
            worse_of(exit_, run_hook(planned.store, planned.config, summaries) ? Exit::done
                                                                               : Exit::incomplete);
    }

    const CrawlOptions& options_;
    const RunOptions& run_;
    bool several_ = false;
    std::vector<Summary> summaries_;
    const PlannedRun* common_ = nullptr;
    Exit exit_ = Exit::done;
};

}  // namespace

void print_summary(const Summary& summary, bool names_domain, bool as_json) {
    log_summary(summary, names_domain ? summary.domain + ": " : "");
    if (as_json) {
        Output output;
        encode(summary, output.buffer());
        output.end_line();
        output.flush();
    }
}

bool has_indexer(const Config& config) {
    return config.indexer && !is_within_indexer();
}

Exit run_rounds(std::span<const PlannedRun> plan, const CrawlOptions& options,
                const RunOptions& run) {
    const bool once = options.finish || options.dry_run || is_within_indexer();
    if (plan.front().config.on_completion != OnCompletion::quit) {
        // A SIGUSR1 that arrives during a run stays pending, and ends the wait after that run.
        hold_signal(SIGUSR1);
    }
    const bool has_filters = std::ranges::any_of(
        plan, [](const PlannedRun& planned) { return !planned.config.robot.calls.empty(); });
    for (size_t runs = 1;; ++runs) {
        if (!once && (runs > 1 || has_filters)) {
            start_filter_log(plan.front().store, runs);
        }
        Round round(options, run);
        const Exit exit = round.carry_out(plan);
        if (round.was_interrupted() && options.watch) {
            // The watcher waits for the same signals.
            std::ignore = raise(SIGTERM);
        }
        if (once || options.watch || round.was_interrupted() ||
            !goes_on(plan.front().store, plan.front().config, runs)) {
            return exit;
        }
    }
}

}  // namespace ds
