// ds-run: crawl and index until nothing is due.
#include <unistd.h>

#include "base/json_writer.hpp"
#include "base/log.hpp"
#include "base/stream.hpp"
#include "base/utf8.hpp"
#include "cli/command_line.hpp"
#include "cli/crawl/run_plan.hpp"
#include "config/shard.hpp"
#include "crawl/remembered.hpp"
#include "filter/logs.hpp"
#include "process/signals.hpp"
#include "supervise/completion.hpp"
#include "supervise/indexer_host.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

RunOptions run_options(const Context& context, const CrawlOptions& options) {
    RunOptions run{.start = {context.arguments, options.all_due, options.refetch, options.budget,
                             options.pipe},
                   .force = options.force,
                   .skip_lost = skips_lost(options.lost),
                   .dry_run = options.dry_run,
                   .full = options.full,
                   .overrides = context.overrides};
    inherit_flags(run);
    return run;
}

bool has_indexer(const Config& config) {
    return config.indexer && !is_within_indexer();
}

void print_pipeline(const PlannedRun& planned, const RunOptions& options) {
    const auto& [store, file, config, is_missing] = planned;
    std::vector<std::string> flags;
    if (store.root != Store().root) {
        flags.insert(flags.end(), {"-d", store.root});
    }
    if (store.domain != Store().domain) {
        flags.insert(flags.end(), {"--domain", store.domain});
    }
    if (!file.empty()) {
        flags.insert(flags.end(), {"-c", file});
    }
    for (const std::string& line : options.overrides) {
        flags.insert(flags.end(), {"-o", line});
    }
    Output output;
    for (const std::string& line : has_indexer(config)
                                       ? std::vector{describe_indexer(store, config)}
                                       : describe_run(store, config, options, flags)) {
        output.line(line);
    }
    output.flush();
}

Exit print_hooks(const Context& context) {
    Output output;
    for (const std::string& folder :
         context.arguments.empty() ? std::vector<std::string>{"."} : context.arguments) {
        for (const auto& [path, description] : list_hooks(folder)) {
            if (Output::is_terminal()) {
                output.buffer() +=
                    fmt::format("{}\t{}", printable(path.native()), printable(description));
            } else {
                JsonWriter(output.buffer())
                    .begin_object()
                    .member("path", valid_utf8(path.native()))
                    .optional("description", description)
                    .end_object();
            }
            output.end_line();
        }
    }
    output.flush();
    return Exit::done;
}

void confirm_clearing(const Context& context, std::span<const PlannedRun> plan) {
    const std::string what = context.arguments.empty()
                                 ? "every document"
                                 : "the documents of " + join(context.arguments, ", ");
    std::vector<std::string> folders;
    std::ranges::transform(plan, std::back_inserter(folders),
                           [](const PlannedRun& run) { return run.store.folder(); });
    if (isatty(STDIN_FILENO) == 1) {
        write_all(STDERR_FILENO,
                  fmt::format("Remove {} from {}? [y/N] ", what, join(folders, ", ")));
    }
    LineReader input(STDIN_FILENO);
    const auto answer = input.next();
    if (!answer || !is_one_of(lowered(trim(answer->text)), {"y", "yes"})) {
        fail("nothing was removed; answer yes, or give -w, to remove {}", what);
    }
}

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
            // A run that is still open can be resumed only if no other begins.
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
                    .problems = {
                        fmt::format("the configuration {} is gone, so its sources are left as they "
                                    "are; if it was renamed, run once with -c and its new name",
                                    file.string())}};
        }
        if (options_.finish) {
            return run_finish(store, config, run_);
        }
        if (has_indexer(config) && run_.dry_run) {
            return {.domain = store.domain, .warnings = {"its Indexer is left out of a dry run"}};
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
        log_summary(summary, several_ ? summary.domain + ": " : "");
        if (options_.json) {
            Output output;
            encode(summary, output.buffer());
            output.end_line();
            output.flush();
        }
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

Exit run_rounds(std::span<const PlannedRun> plan, const CrawlOptions& options,
                const RunOptions& run) {
    const bool once = options.finish || options.dry_run || is_within_indexer();
    if (plan.front().config.on_completion != OnCompletion::quit) {
        // A wake-up that comes during a run is for the wait after it.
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
        if (once || round.was_interrupted() ||
            !goes_on(plan.front().store, plan.front().config, runs)) {
            return exit;
        }
    }
}

Exit run_tool(Context& context, const CrawlOptions& options) {
    require_exclusive({options.print, options.start, options.finish, options.clear, options.dry_run,
                       options.list_hooks},
                      "--print, --start, --finish, --dry-run, --list-hooks and -C");
    require_exclusive({options.finish, !context.arguments.empty()}, "--finish and arguments");
    if (options.list_hooks) {
        return print_hooks(context);
    }

    if (!options.shard.empty() && !context.arguments.empty()) {
        std::erase_if(context.arguments, [&](const std::string& argument) {
            return !belongs_to(shard_from(options.shard), url_from_argument(argument));
        });
        if (context.arguments.empty() && (context.config_file.empty() || options.clear)) {
            return Exit::done;
        }
    }
    const RunOptions run = run_options(context, options);
    const std::vector<PlannedRun> plan = plan_runs(context, options);
    if (options.clear && !options.dont_ask && !options.force) {
        confirm_clearing(context, plan);
    }
    if (!options.print && !options.clear && !options.start && !plan.empty()) {
        return run_rounds(plan, options, run);
    }
    for (const PlannedRun& planned : plan) {
        for (const std::string& warning : planned.config.warnings) {
            warn("{}", warning);
        }
        if (options.print && !planned.is_missing) {
            print_pipeline(planned, run);
        } else if (!options.print) {
            (options.clear ? run_clear : run_start)(planned.store, planned.config, run);
        }
    }
    return Exit::done;
}

}  // namespace
}  // namespace ds

int main(int argc, char** argv) {
    ds::CommandLine line("ds-run", "[URL|FOLDER]...", "Crawl and index until nothing is due.");
    ds::CrawlOptions options;
    line.flag("-a,--all", options.all_due, "Treat every document as due");
    line.flag("-m,--reindex", options.refetch, "Read what is due even if it is unchanged");
    line.number("-n", options.budget, "Stop after so many documents");
    line.flag("--force", options.force, "Let through what the deletion guard holds back");
    line.flag("--full", options.full, "Ask each bridge for a full feed");
    line.flag("--dry-run", options.dry_run, "List what would be added, changed and removed");
    line.flag("--json", options.json, "Print the summary as JSON");
    line.option("--pipe", "COMMAND", options.pipe, "Use these stages between ds-list and ds-index");
    line.option("--lost", "fail|skip", options.lost, "What a dropped record means (default: fail)");
    line.option("--shard", "K/N", options.shard, "Crawl the share of worker K of N, by host");
    line.flag("--print", options.print, "Print the pipeline and do nothing");
    line.flag("--start", options.start, "Only start a run, for a script to carry out");
    line.flag("--finish", options.finish, "Only finish the open run");
    line.flag("-C,--clear", options.clear, "Remove the named sources, or all documents");
    line.flag("-w,--yes", options.dont_ask, "Do not ask before -C");
    line.flag("--list-hooks", options.list_hooks, "List the cmdHook scripts in a folder");
    line.allow_several_domains();
    return line.run(argc, argv,
                    [&](ds::Context& context) { return ds::run_tool(context, options); });
}
