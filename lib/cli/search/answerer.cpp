#include "cli/search/answerer.hpp"

#include <unistd.h>

#include "base/log.hpp"
#include "base/stream.hpp"
#include "cli/search/searched.hpp"
#include "search/hit_format.hpp"
#include "search/service.hpp"
#include "text/language.hpp"

namespace ds {
namespace {

constexpr size_t bytes_between_flushes = size_t{128} << 10;

HitStyle style_for(const QueryOptions& options) {
    const bool terminal = Output::is_terminal();
    const auto format = options.format.empty() ? (terminal ? HitFormat::text : HitFormat::json)
                                               : hit_format_names.find(options.format);
    if (!format) {
        fail("--format must be json, text, url or soif, not \"{}\"", options.format);
    }
    const char* no_colour = std::getenv("NO_COLOR");
    return {.format = *format,
            .snippets = !options.no_snippet && *format != HitFormat::url,
            .explain = options.explain,
            .colour = terminal && (no_colour == nullptr || *no_colour == '\0'),
            .loose = options.loose || (terminal && !options.strict),
            .passages = options.passages > 0U};
}

SearchOptions search_for(const QueryOptions& options, const HitStyle& style) {
    const auto order = options.sort.empty() ? Order::score : order_names.find(options.sort);
    if (!order) {
        fail("--sort must be score, date or oldest, not \"{}\"", options.sort);
    }
    SearchOptions search{.count = options.count.value_or(SearchOptions().count),
                         .offset = options.offset.value_or(0),
                         .any = options.any,
                         .weights = options.ranking.weights(),
                         .order = *order,
                         .snippets = style.snippets,
                         .titles = style.format != HitFormat::url,
                         .explain = options.explain,
                         .passages = options.passages.value_or(0),
                         .loose = style.loose,
                         .languages = preferred_languages(options.languages)};
    if (search.passages > most_passages) {
        fail("--passages must be at most {}", most_passages);
    }
    if (search.languages.empty() && !options.languages.empty()) {
        fail("--prefer-lang must be a language code such as de, not \"{}\"", options.languages);
    }
    search.count = search.count == 0 ? std::numeric_limits<size_t>::max() : search.count;
    return search;
}

class Answerer {
public:
    Answerer(const Context& context, const QueryOptions& options, const ClusterOpener& open_cluster,
             const MeaningOpener& open_meanings)
        : options_(options), style_(style_for(options)), search_(search_for(options, style_)) {
        const Config config = context.load_config();
        const std::vector<SearchedStore> stores = searched_stores(context, config, context.domains);
        collection_ = SearchService(
                          stores, [&] { return options.ranking.synonyms(config); }, open_cluster)
                          .current();
        if (const Engine& engine = collection_->engine();
            search_.loose && engine.may_have_vectors() &&
            !(config.tuning.embed.url.empty() && engine.tuning().embed.url.empty())) {
            meanings_ = open_meanings(config, stores);
            search_.meanings = meanings_.get();
        }
        collection_ = options.reader ? collection_->seen_by(*options.reader) : collection_;
        if (const std::string flaw = collection_->engine().flaw(); !flaw.empty()) {
            log_error(flaw);
        }
        for (const std::string& name : search_.weights.names()) {
            if (!collection_->engine().has_section(name)) {
                warn("no document has a section \"{}\"", name);
            }
        }
    }

    // Without arguments, the queries are the lines of standard input.
    Exit answer_all(const std::vector<std::string>& arguments) {
        return from_unchanged(collection_->engine(), [&] {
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
        Answers answers(*collection_, query, search_);
        print(answers);
        state_loosening(answers);
        if (matched_ || options_.count_only || verbosity() == Verbosity::quiet) {
            return;
        }
        const uint64_t count = search_.offset > 0 ? answers.count() : 0;
        const auto other = count > 0 ? std::nullopt : answers.did_you_mean();
        collection_->engine().require_unchanged();
        if (count > 0) {
            warn("the offset is past the last of {}", counted(count, "hit"));
        } else if (other) {
            warn("nothing matched; did you mean: {}", *other);
        } else if (wants_summary()) {
            warn("nothing matched");
        }
    }

    // On a terminal this comes before the hits, which are still in the buffer.
    void state_loosening(const Answers& answers) {
        // A page that this reader may not see must not be named.
        for (const Pin& pin : options_.reader ? std::span<const Pin>() : answers.gone_pins()) {
            warn("{}", describe_gone(pin));
        }

        const Loosening& loosening = answers.loosening();
        std::vector<std::string> statements = loosening.statements(answers.some_lack_words());
        if (loosening.is_loosened(answers.some_lack_words())) {
            statements.front() += " (--strict searches only for what you typed)";
        }
        if (!loosening.meaning_trouble.empty()) {
            statements.push_back(loosening.meaning_trouble);
        }
        for (const std::string& statement : statements) {
            collection_->engine().require_unchanged();
            warn("{}{}", style_.query ? fmt::format("line {}: ", *style_.query) : "", statement);
        }
    }

    // Returns false if any query was invalid.
    bool answer_lines() {
        LineReader input(STDIN_FILENO, '\n', longest_query);
        bool all_good = true;
        while (!input.closed()) {
            flush();
            input.fill();
            collection_->engine().end_pause();
            while (const auto line = input.buffered()) {
                all_good = answer_line(*line) && all_good;
            }
        }
        return all_good;
    }

    // Output is printed only after a check that the index was not overwritten while the output was
    // made. Printing may wait for a slow reader.
    void flush() {
        collection_->engine().require_unchanged();
        output_.flush();
        collection_->engine().end_pause();
    }

    void end_line() {
        output_.buffer() += '\n';
        if (output_.buffer().size() >= bytes_between_flushes) {
            flush();
        }
    }

    void print(Answers& answers) {
        if (options_.count_only) {
            const uint64_t count = answers.count();
            matched_ = matched_ || count > 0;
            format_count(count, style_, output_.buffer());
            return end_line();
        }
        if (options_.facets) {
            return print_facets(answers.tally());
        }
        size_t rank = search_.offset;
        answers.each_hit([&](Hit& hit) {
            format_hit(hit, ++rank, style_, output_.buffer());
            end_line();
            matched_ = true;
        });
    }

    bool answer_line(const LineReader::Line& line) {
        try {
            if (line.too_long || contains(line.text, std::string_view("\0", 1))) {
                throw BadQuery(
                    fmt::format("a query must be UTF-8 text of at most {} bytes", longest_query));
            }
            if (!trim(line.text).empty()) {
                style_.query = line.number;
                Answers answers(*collection_, line.text, search_);
                print(answers);
                state_loosening(answers);
            }
            return true;
        } catch (const BadQuery& error) {
            log_error(fmt::format("line {}: {}", line.number, error.what()));
            return false;
        }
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
    std::unique_ptr<MeaningSource> meanings_;
    std::shared_ptr<const Collection> collection_;
    Output output_;
    bool matched_ = false;
};

}  // namespace

Exit answer_queries(const Context& context, const QueryOptions& options,
                    const ClusterOpener& open_cluster, const MeaningOpener& open_meanings) {
    return Answerer(context, options, open_cluster, open_meanings).answer_all(context.arguments);
}

}  // namespace ds
