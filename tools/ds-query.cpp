#include "cli/query_tool.hpp"
#include "cluster/engine.hpp"

int main(int argc, char** argv) {
    ds::CommandLine line("ds-query", "QUERY...", "Search the index.");
    ds::QueryOptions options;
    line.number("-n", options.count, "Show so many hits (default 10; 0 for all)");
    line.number("--offset", options.offset, "Pass over so many hits first");
    line.flag("--any", options.any, "Match any of the words, not all");
    line.option("--sort", "score|date|oldest", options.sort, "Best, newest or oldest first");
    options.ranking.add_to(line);
    line.flag("--explain", options.explain, "Show the parts of each score");
    line.flag("--facets", options.facets, "Print counts by site, type, language and source");
    line.flag("--count", options.count_only, "Print only the number of matches");
    line.flag("--batch", options.batch, "Read one query a line from standard input");
    line.option("--format", "json|text|url|soif", options.format, "How to print");
    line.flag("--no-snippet", options.no_snippet, "Leave snippets out");
    line.allow_several_domains();
    line.allow_index_addresses();
#ifdef DS_WITH_CLUSTER
    const auto opener = ds::open_cluster;
#else
    const auto opener = [argv](auto&&...) -> std::unique_ptr<ds::Engine> { ds::hand_over(argv); };
#endif
    return line.run(argc, argv,
                    [&](ds::Context& context) { return ds::query_tool(context, options, opener); });
}
