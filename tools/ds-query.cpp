// ds-query: search the index.
#include <unistd.h>

#include "base/log.hpp"
#include "base/stream.hpp"
#include "cli/command_line.hpp"
#include "cli/search/ranking_options.hpp"
#include "cli/search/searched.hpp"
#include "index/format/lost_pages.hpp"
#include "search/engine.hpp"
#include "search/hit_format.hpp"
#include "search/opensearch/engine.hpp"
#include "search/suggest.hpp"

namespace ds {
namespace {

struct QueryOptions {
    std::optional<size_t> count;
    std::optional<size_t> offset;
    bool any = false;
    bool count_only = false;
    bool batch = false;
    bool no_snippet = false;
    bool facets = false;
    bool explain = false;
    std::string format;
    std::string sort;
    RankingOptions ranking;
};

constexpr size_t bytes_between_flushes = size_t{128} << 10;

HitStyle style_for(const QueryOptions& options) {
    const bool terminal = Output::is_terminal();
    const auto format = options.format.empty() ? (terminal ? HitFormat::text : HitFormat::json)
                                               : hit_format_names.find(options.format);
    if (!format) {
        fail("--format is json, text, url or soif, not \"{}\"", options.format);
    }
    const char* no_colour = std::getenv("NO_COLOR");
    return {.format = *format,
            .snippets = !options.no_snippet && *format != HitFormat::url,
            .explain = options.explain,
            .colour = terminal && (no_colour == nullptr || *no_colour == '\0')};
}

SearchOptions search_for(const QueryOptions& options, const HitStyle& style) {
    const auto order = options.sort.empty() ? Order::score : order_names.find(options.sort);
    if (!order) {
        fail("--sort is score, date or oldest, not \"{}\"", options.sort);
    }
    SearchOptions search{.count = options.count.value_or(SearchOptions().count),
                         .offset = options.offset.value_or(0),
                         .any = options.any,
                         .weights = options.ranking.weights(),
                         .order = *order,
                         .snippets = style.snippets,
                         .titles = style.format != HitFormat::url,
                         .explain = options.explain};
    search.count = search.count == 0 ? std::numeric_limits<size_t>::max() : search.count;
    return search;
}

class Answerer {
public:
    Answerer(const Context& context, const QueryOptions& options, const ClusterOpener& open_cluster)
        : options_(options), style_(style_for(options)), search_(search_for(options, style_)) {
        const Config config = context.load_config();
        places_ = find_indexes(searched_stores(context, config, context.domains));
        engine_ = open_engine(places_, options.ranking.synonyms(config), open_cluster);
        if (const std::string flaw = engine_->flaw(); !flaw.empty()) {
            log_error(flaw);
        }
        names_domains_ =
            std::ranges::count(places_, Store().domain, &IndexPlace::domain) < std::ssize(places_);
        for (const std::string& name : search_.weights.names()) {
            if (!engine_->has_section(name)) {
                warn("no document has a section \"{}\"", name);
            }
        }
    }

    // Without arguments, the queries are the lines of standard input.
    Exit answer_all(const std::vector<std::string>& arguments) {
        return from_unchanged(*engine_, [&] {
            bool all_good = true;
            if (arguments.empty()) {
                all_good = answer_lines();
            } else {
                answer(join(arguments, " "));
            }
            flush();
            if (!all_good) {
                return Exit::fatal;
            }
            return matched_ ? Exit::done : Exit::no_match;
        });
    }

private:
    void answer(std::string_view query) {
        const auto search = engine_->search(engine_->parse(query, search_), search_);
        answer(*search);
        if (matched_ || options_.count_only || verbosity() == Verbosity::quiet) {
            return;
        }
        const uint64_t count = search_.offset > 0 ? search->count(every_match) : 0;
        const auto other = count > 0 ? std::nullopt : did_you_mean(*engine_, query, search_);
        engine_->require_unchanged();
        if (count > 0) {
            warn("the offset is past the last of {}", counted(count, "hit"));
        } else if (other) {
            warn("nothing matched; did you mean: {}", *other);
        } else if (wants_summary()) {
            warn("nothing matched");
        }
    }

    // False if a query was refused.
    bool answer_lines() {
        LineReader input(STDIN_FILENO, '\n', longest_query);
        bool all_good = true;
        while (!input.closed()) {
            flush();
            input.fill();
            while (const auto line = input.buffered()) {
                all_good = answer_line(*line) && all_good;
            }
        }
        return all_good;
    }

    // No line is printed before the index is known to have been whole while the line was made.
    void flush() {
        if (!output_.buffer().empty()) {
            engine_->require_unchanged();
            output_.flush();
        }
    }

    void end_line() {
        output_.buffer() += '\n';
        if (output_.buffer().size() >= bytes_between_flushes) {
            flush();
        }
    }

    void answer(Search& search) {
        if (options_.count_only) {
            const uint64_t count = search.count(every_match);
            matched_ = matched_ || count > 0;
            format_count(count, style_, output_.buffer());
            return end_line();
        }
        if (options_.facets) {
            return print_facets(search.tally());
        }
        size_t rank = search_.offset;
        search.each_hit([&](Hit& hit) {
            if (names_domains_) {
                hit.domain = places_[hit.index].domain;
            }
            format_hit(hit, ++rank, style_, output_.buffer());
            end_line();
            matched_ = true;
        });
    }

    bool answer_line(const LineReader::Line& line) {
        Query query;
        try {
            if (line.too_long || contains(line.text, std::string_view("\0", 1))) {
                fail("a query is UTF-8 text of at most {} bytes", longest_query);
            }
            query = engine_->parse(line.text, search_);
        } catch (const Error& error) {
            if (error.exit() == Exit::incomplete) {
                throw;
            }
            log_error(fmt::format("line {}: {}", line.number, error.what()));
            return false;
        }
        if (!trim(line.text).empty()) {
            style_.query = line.number;
            answer(*engine_->search(query, search_));
        }
        return true;
    }

    void print_facets(const Tally& tally) {
        matched_ = matched_ || tally.total > 0;
        for (const Facet facet : all_facets) {
            const std::span counts(tally[facet]);
            for (const FacetCount& count : counts.first(std::min(counts.size(), search_.count))) {
                format_facet(facet, count, style_, output_.buffer());
                end_line();
            }
        }
    }

    const QueryOptions& options_;
    HitStyle style_;
    SearchOptions search_;
    std::vector<IndexPlace> places_;
    std::unique_ptr<Engine> engine_;
    bool names_domains_ = false;
    Output output_;
    bool matched_ = false;
};

// Becomes the twin of ds-query that can search a cluster.
[[noreturn, maybe_unused]] void hand_over(char** argv) {
    const Path program =
        std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() /
        "libexec/ds/ds-query";
    // The configuration's warnings have been printed.
    setenv("DS_RUN", "yes", 1);
    execv(program.c_str(), argv);
    fail_errno("cannot start {}, which searches clusters", program.string());
}

Exit query_tool(const Context& context, const QueryOptions& options,
                const ClusterOpener& open_cluster) {
    require_exclusive({options.batch, !context.arguments.empty()}, "--batch and a query");
    if (!options.batch && context.arguments.empty()) {
        fail("give a query, or --batch to read queries from standard input");
    }
    require_exclusive({options.count_only, options.facets, options.explain},
                      "--count, --facets and --explain");

    survive_lost_pages();
    return Answerer(context, options, open_cluster).answer_all(context.arguments);
}

}  // namespace
}  // namespace ds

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
