#include "cli/tools.hpp"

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
