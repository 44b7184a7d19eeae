#include <unistd.h>

#include "base/json_writer.hpp"
#include "base/log.hpp"
#include "base/stream.hpp"
#include "cli/tools.hpp"
#include "search/hit_format.hpp"

namespace ds {
namespace {

// -d may also name an index that was copied out of its store.
Path find_index(const Store& store) {
    for (const Path& folder : {store.index(), store.root, store.root / "index"}) {
        if (std::error_code error; std::filesystem::exists(manifest_path(folder), error) || error) {
            return folder;
        }
    }
    if (std::filesystem::exists(store.ledger())) {
        fail("{} has no index yet; \"ds-index --rebuild\" makes one", store.folder().string());
    }
    fail("there is no index in {}; index something first, or name the store with -d",
         store.folder().string());
}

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
            .colour = terminal && (no_colour == nullptr || *no_colour == '\0')};
}

class Answerer {
public:
    Answerer(const Store& store, const QueryOptions& options)
        : count_only_(options.count_only),
          style_(style_for(options)),
          search_{.count = options.count.value_or(SearchOptions().count),
                  .offset = options.offset.value_or(0),
                  .any = options.any,
                  .snippets = style_.snippets,
                  .titles = style_.format != HitFormat::url},
          searcher_(find_index(store)) {
        search_.count = search_.count == 0 ? std::numeric_limits<size_t>::max() : search_.count;
    }

    void answer(std::string_view query, std::optional<size_t> line) {
        style_.query = line;
        if (count_only_) {
            return print_count(searcher_.count(query, search_.any));
        }
        size_t rank = search_.offset;
        searcher_.search(query, search_, [&](const Hit& hit) {
            format_hit(hit, ++rank, style_, output_.buffer());
            output_.end_line();
            matched_ = true;
        });
    }

    // False if a query was refused.
    bool answer_lines() {
        LineReader input(STDIN_FILENO, '\n', longest_query);
        bool all_good = true;
        while (!input.closed()) {
            output_.flush();
            input.fill();
            while (const auto line = input.buffered()) {
                all_good = answer_line(*line) && all_good;
            }
        }
        return all_good;
    }

    Exit finish() {
        output_.flush();
        if (!matched_ && !count_only_ && wants_summary()) {
            warn("nothing matched");
        }
        return matched_ ? Exit::done : Exit::no_match;
    }

private:
    bool answer_line(const LineReader::Line& line) {
        try {
            if (line.too_long || contains(line.text, std::string_view("\0", 1))) {
                fail("a query is UTF-8 text of at most {} bytes", longest_query);
            }
            searcher_.parse(line.text, search_.any);
        } catch (const Error& error) {
            log_error(fmt::format("line {}: {}", line.number, error.what()));
            return false;
        }
        if (!trim(line.text).empty()) {
            answer(line.text, line.number);
        }
        return true;
    }

    void print_count(uint64_t count) {
        matched_ = matched_ || count > 0;
        if (style_.query && style_.format == HitFormat::json) {
            JsonWriter(output_.buffer())
                .begin_object()
                .member("query", *style_.query)
                .member("count", count)
                .end_object();
        } else {
            output_.buffer() +=
                (style_.query ? fmt::format("{}\t", *style_.query) : "") + std::to_string(count);
        }
        output_.end_line();
    }

    bool count_only_;
    HitStyle style_;
    SearchOptions search_;
    Searcher searcher_;
    Output output_;
    bool matched_ = false;
};

}  // namespace

Exit query_tool(const Context& context, const QueryOptions& options) {
    require_exclusive({options.batch, !context.arguments.empty()}, "--batch and a query");
    if (!options.batch && context.arguments.empty()) {
        fail("give a query, or --batch to read queries from standard input");
    }
    context.load_config();

    Answerer answerer(context.store, options);
    bool all_good = true;
    if (options.batch) {
        all_good = answerer.answer_lines();
    } else {
        answerer.answer(join(context.arguments, " "), std::nullopt);
    }
    const Exit exit = answerer.finish();
    return all_good ? exit : Exit::fatal;
}

}  // namespace ds
