// ds-run: crawl and index until nothing is due.
#include <unistd.h>

#include "base/log.hpp"
#include "base/pages.hpp"
#include "base/stream.hpp"
#include "cli/confirm.hpp"
#include "cli/run/listings.hpp"
#include "cli/run/rounds.hpp"
#include "cli/run/watching.hpp"
#include "config/shard.hpp"
#include "ingest/tune.hpp"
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
                   .watches = options.watch,
                   .full = options.full,
                   .overrides = context.overrides};
    inherit_flags(run);
    return run;
}

void confirm_clearing(const Context& context, std::span<const PlannedRun> plan) {
    const std::string what = context.arguments.empty()
                                 ? "every document"
                                 : "the documents of " + join(context.arguments, ", ");
    std::vector<std::string> folders;
    std::ranges::transform(plan, std::back_inserter(folders),
                           [](const PlannedRun& run) { return run.store.folder(); });
    if (!confirm(fmt::format("Remove {} from {}?", what, join(folders, ", ")))) {
        fail("nothing was removed; answer yes, or give -w, to remove {}", what);
    }
}

void run_without_crawl(const PlannedRun& planned, const CrawlOptions& options,
                       const RunOptions& run) {
    for (const std::string& warning : planned.config.warnings) {
        warn("{}", warning);
    }
    if (options.print && !planned.is_missing) {
        print_pipeline(planned, run);
    } else if (options.tune && !planned.is_missing) {
        tune_indexes(planned.store, planned.config);
    } else if (!options.print && !options.tune) {
        (options.clear ? run_clear : run_start)(planned.store, planned.config, run);
    }
}

Exit run_tool(Context& context, const CrawlOptions& options) {
    require_exclusive(
        {options.print, options.start, options.finish, options.clear, options.dry_run,
         options.list_hooks, options.watch, options.tune, options.embed},
        "--print, --start, --finish, --dry-run, --list-hooks, --watch, --tune, --embed and -C");
    require_exclusive({options.watch, options.budget.has_value()}, "--watch and -n");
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
    give_back_large_blocks();
    const RunOptions run = run_options(context, options);
    if (options.watch) {
        return run_and_watch(context, options, run);
    }
    const std::vector<PlannedRun> plan = plan_or_report(context, options);
    if (options.embed) {
        return embed_only(plan, run);
    }
    if (options.clear && !options.dont_ask && !options.force) {
        confirm_clearing(context, plan);
    }
    if (!options.print && !options.clear && !options.start && !options.tune && !plan.empty()) {
        return run_rounds(plan, options, run);
    }
    for (const PlannedRun& planned : plan) {
        run_without_crawl(planned, options, run);
    }
    return Exit::done;
}

}  // namespace
}  // namespace ds

int main(int argc, char** argv) {
    ds::CommandLine line("ds-run", "[URL|FOLDER]...",
                         "Crawl sources and bring the index up to date.");
    ds::CrawlOptions options;
    line.flag("-a,--all", options.all_due, "Check every document, even if it is not yet due");
    line.flag("-m,--reindex", options.refetch, "Read each due document, even if it is unchanged");
    line.number("-n", options.budget, "Stop after N documents");
    line.flag("--force", options.force, "Apply the changes that the deletion guard holds back");
    line.flag("--full", options.full, "Ask each bridge for all pages, not only for changes");
    line.flag("--dry-run", options.dry_run, "List what would be added, changed and removed");
    line.flag("--watch", options.watch,
              "After the run, index each change to a local folder at once");
    line.flag("--tune", options.tune,
              "Apply edits to pins, boosts, weights and synonyms; do not crawl");
    line.flag("--embed", options.embed, "Only add the vectors that are missing; do not crawl");
    line.flag("--json", options.json, "Print the summary as JSON");
    line.option("--pipe", "COMMAND", options.pipe, "Use these stages between ds-list and ds-index");
    line.option("--lost", "fail|skip", options.lost,
                "What to do if a stage drops a record (default: fail)");
    line.option("--shard", "K/N", options.shard,
                "Be worker K of N, and crawl only that worker's hosts");
    line.flag("--print", options.print, "Print the crawl as a shell command; do not crawl");
    line.flag("--start", options.start, "Only open a run, so that a script can do the crawl");
    line.flag("--finish", options.finish, "Only finish the open run; do not crawl");
    line.flag("-C,--clear", options.clear, "Remove the named sources, or all documents");
    line.flag("-w,--yes", options.dont_ask, "With -C, do not ask for confirmation");
    line.flag("--list-hooks", options.list_hooks, "List the cmdHook scripts in a folder");
    line.allow_several_domains();
    return line.run(argc, argv,
                    [&](ds::Context& context) { return ds::run_tool(context, options); });
}
