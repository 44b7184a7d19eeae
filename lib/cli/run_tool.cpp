#include <unistd.h>

#include "base/stream.hpp"
#include "cli/tools.hpp"
#include "run/driver.hpp"
#include "run/remembered.hpp"

namespace ds {
namespace {

void print_pipeline(const Context& context, const Config& config, const RunOptions& options) {
    std::vector<std::string> flags;
    if (context.store.root != Store().root) {
        flags.insert(flags.end(), {"-d", context.store.root});
    }
    if (context.store.domain != Store().domain) {
        flags.insert(flags.end(), {"--domain", context.store.domain});
    }
    if (!context.config_file.empty()) {
        flags.insert(flags.end(), {"-c", context.config_file});
    }
    Output output;
    for (const std::string& line : describe_run(config, options, flags)) {
        output.line(line);
    }
    output.flush();
}

void confirm_clearing(const Context& context) {
    const std::string what = context.arguments.empty()
                                 ? "every document"
                                 : "the documents of " + join(context.arguments, ", ");
    if (isatty(STDIN_FILENO) == 1) {
        write_all(STDERR_FILENO,
                  fmt::format("Remove {} from {}? [y/N] ", what, context.store.folder().string()));
    }
    LineReader input(STDIN_FILENO);
    const auto answer = input.next();
    if (!answer || !is_one_of(lowered(trim(answer->text)), {"y", "yes"})) {
        fail("nothing was removed; answer yes, or give -w, to remove {}", what);
    }
}

Exit run_with_config(const Context& context, const CrawlOptions& options) {
    const Config config = context.load_config();
    const RunOptions run{.start = {context.arguments, options.all_due, options.refetch,
                                   options.budget, options.pipe},
                         .force = options.force,
                         .skip_lost = skips_lost(options.lost),
                         .json = options.json,
                         .dry_run = options.dry_run,
                         .full = options.full,
                         .overrides = context.overrides};

    if (options.print) {
        print_pipeline(context, config, run);
        return Exit::done;
    }
    if (options.clear) {
        if (!options.dont_ask && !options.force) {
            confirm_clearing(context);
        }
        return run_clear(context.store, config, run);
    }
    if (options.start) {
        return run_start(context.store, config, run);
    }
    return options.finish ? run_finish(context.store, config, run)
                          : run_whole(context.store, config, run);
}

}  // namespace

Exit run_tool(Context& context, const CrawlOptions& options) {
    require_exclusive(
        {options.print, options.start, options.finish, options.clear, options.dry_run},
        "--print, --start, --finish, --dry-run and -C");
    require_exclusive({options.finish, !context.arguments.empty()}, "--finish and arguments");

    if (!context.config_file.empty() || options.start || options.clear) {
        return run_with_config(context, options);
    }
    // Sources that -o defines would pass from one remembered configuration to the next.
    if (options.finish || (context.arguments.empty() && !context.load_config().sources.empty())) {
        context.config_file = last_config(context.store);
        return run_with_config(context, options);
    }

    Exit worst = Exit::done;
    for (const Path& file : remembered_configs(context.store, context.arguments)) {
        context.config_file = file;
        const Exit exit = run_with_config(context, options);
        worst = worst == Exit::done || exit == Exit::fatal ? exit : worst;
        if (!options.print && !options.dry_run && is_run_open(context.store)) {
            break;
        }
    }
    return worst;
}

}  // namespace ds
