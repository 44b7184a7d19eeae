#include "cli/run/rounds.hpp"

#include "base/log.hpp"
#include "base/stream.hpp"
#include "crawl/history.hpp"
#include "crawl/remembered.hpp"
#include "filter/logs.hpp"
#include "process/signals.hpp"
#include "supervise/completion.hpp"
#include "supervise/embedding.hpp"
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
                report_failure(planned.store, planned.config.file, error, options_,
                               !run_.start.arguments.empty());
                throw;
            }
            return {.domain = planned.store.domain,
                    .problems = {error.what()},
                    .fatal = error.exit() == Exit::fatal};
        }
    }

    void take(const PlannedRun& planned) {
        Summary& summary = summaries_.emplace_back(run_apart(planned));
        if (!run_.dry_run && !options_.watch && !summary.interrupted && !summary.fatal &&
            !planned.is_missing && !is_within_indexer()) {
            run_embedding(planned.store, planned.config, run_, false, summary);
        }
        exit_ = worse_of(exit_, summary.exit());
        if (!run_.dry_run) {
            PastRun past = past_run(summary, planned.config, !run_.start.arguments.empty());
            past.config = planned.is_missing ? planned.file.native() : past.config;
            add_to_history(planned.store, past);
        }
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

void print_json(const Summary& summary) {
    Output output;
    encode(summary, output.buffer());
    output.end_line();
    output.flush();
}

}  // namespace

void print_summary(const Summary& summary, bool names_domain, bool as_json) {
    log_summary(summary, names_domain ? summary.domain + ": " : "");
    if (as_json) {
        print_json(summary);
    }
}

// A command with a mistake must not leave a store behind where there was none.
void report_failure(const Store& store, const Path& config, const Error& error,
                    const CrawlOptions& options, bool has_arguments) {
    const Summary summary{.domain = store.domain, .problems = {error.what()}};
    if (std::error_code ignored;
        !options.dry_run && std::filesystem::is_directory(store.root, ignored)) {
        PastRun past = past_run(summary, {}, has_arguments);
        past.config = config;
        add_to_history(store, past);
    }
    if (options.json && !is_within_indexer()) {
        print_json(summary);
    }
}

std::vector<PlannedRun> plan_or_report(const Context& context, const CrawlOptions& options) {
    try {
        return plan_runs(context, options);
    } catch (const Error& error) {
        const Path& file = context.config_file;
        const bool crawls = !options.print && !options.clear && !options.tune && !options.embed;
        for (const Store& store : crawls ? context.stores() : std::vector<Store>()) {
            report_failure(store,
                           file.empty() ? file : std::filesystem::absolute(file).lexically_normal(),
                           error, options, !context.arguments.empty());
        }
        throw;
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

// A watcher's child does not check the model, because that would keep the watcher from writing.
Exit embed_only(std::span<const PlannedRun> plan, const RunOptions& run) {
    Summary summary;
    for (const PlannedRun& planned : plan) {
        if (!planned.is_missing && !summary.interrupted) {
            run_embedding(planned.store, planned.config, run, !is_within_run(), summary);
        }
    }
    std::ranges::for_each(summary.problems, log_error);
    return summary.exit();
}

}  // namespace ds
