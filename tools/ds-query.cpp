// ds-query: search the index.
#include <unistd.h>

#include "cli/reader_option.hpp"
#include "cli/search/answerer.hpp"
#include "embed/query_meanings.hpp"
#include "index/format/lost_pages.hpp"
#include "search/opensearch/engine.hpp"

namespace ds {
namespace {

// Replaces this process with the build of ds-query that can reach servers and look up users.
[[noreturn, maybe_unused]] void hand_over(char** argv, bool has_warned) {
    const Path program =
        std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() /
        "libexec/ds/ds-query";
    // DS_RUN keeps the configuration's warnings from being printed a second time.
    if (has_warned) {
        setenv("DS_RUN", "yes", 1);
    }
    execv(program.c_str(), argv);
    fail_errno("cannot start {}, which reaches servers and looks up users", program.string());
}

Exit query_tool(const Context& context, const QueryOptions& options,
                const ClusterOpener& open_cluster, const MeaningOpener& open_meanings) {
    require_exclusive({options.batch, !context.arguments.empty()}, "--batch and a query");
    if (!options.batch && context.arguments.empty()) {
        fail("give a query, or --batch to read queries from standard input");
    }
    require_exclusive({options.loose, options.strict}, "--loose and --strict");
    require_exclusive({options.count_only, options.facets, options.explain},
                      "--count, --facets and --explain");

    survive_lost_pages();
    return answer_queries(context, options, open_cluster, open_meanings);
}

}  // namespace
}  // namespace ds

int main(int argc, char** argv) {
    ds::CommandLine line("ds-query", "QUERY...", "Search the index.");
    ds::QueryOptions options;
    line.number("-n", options.count, "Show N hits (default: 10; 0 for all)");
    line.number("--offset", options.offset, "Skip the first N hits");
    line.flag("--any", options.any, "Match any of the words, not all");
    line.flag("--loose", options.loose, "Allow typos and missing words (default on a terminal)");
    line.flag("--strict", options.strict, "Require every word as typed (default in a pipe)");
    line.option("--prefer-lang", "CODES", options.languages,
                "In a loose search, show translations in these languages");
    line.number("--passages", options.passages, "Add the N best passages to each hit");
    line.option("--sort", "score|date|oldest", options.sort,
                "Show the best, newest or oldest hits first");
    options.ranking.add_to(line);
    ds::ReaderOption reader;
    reader.add_to(line);
    line.flag("--explain", options.explain, "Show how each score was computed");
    line.flag("--facets", options.facets, "Print counts by site, type, language and source");
    line.flag("--count", options.count_only, "Print only the number of matches");
    line.flag("--batch", options.batch, "Read queries from standard input, one on each line");
    line.option("--format", "json|text|url|soif", options.format, "The output format");
    line.flag("--no-snippet", options.no_snippet, "Do not show snippets");
    line.allow_several_domains();
    line.allow_index_addresses();
    return line.run(argc, argv, [&](ds::Context& context) {
#ifdef DS_WITH_CLUSTER
        options.reader = reader.look_up();
        const auto opener = ds::open_cluster;
        const auto meanings = ds::open_meanings;
#else
        if (reader.is_given()) {
            ds::hand_over(argv, false);
        }
        const auto opener = [argv](auto&&...) -> std::unique_ptr<ds::Engine> { ds::hand_over(argv, true); };
const auto meanings = [argv](auto&&...) -> std::unique_ptr<ds::MeaningSource> { ds::hand_over(argv, true); };
#endif
        return ds::query_tool(context, options, opener, meanings);
    });
}
