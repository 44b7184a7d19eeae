#include "search/opensearch/engine.hpp"

#include "base/base64.hpp"
#include "base/hash.hpp"
#include "query/reading.hpp"
#include "search/opensearch/outline.hpp"
#include "search/opensearch/point_in_time.hpp"
#include "search/opensearch/steering.hpp"
#include "search/opensearch/tally.hpp"
#include "search/opensearch/translate.hpp"
#include "search/opensearch/words.hpp"
#include "vectors/scan.hpp"

namespace ds {
namespace {

// Short, because a person is waiting for the answer.
constexpr Seconds search_patience{2};
constexpr size_t hits_at_once = 1000;
constexpr size_t reranked_hits = 100;
constexpr size_t deepest_page = 10'000;
// A cluster allows 1,024 clauses by default.
constexpr size_t most_clauses = 1000;
// The contents_version from which documents have the field "vocabulary".
constexpr uint32_t first_with_vocabulary = 3;

size_t clauses_in(std::string_view query) {
    constexpr std::string_view mark = R"({"value":)";
    size_t count = 0;
    for (size_t at = 0; (at = query.find(mark, at)) != std::string_view::npos; ++at) {
        ++count;
    }
    return count;
}

bool is_among(const JsonValue& names, std::string_view name) {
    return std::ranges::count(names.items(), name, &JsonValue::view) > 0;
}

// What all searches of one engine share.
struct Connection {
    explicit Connection(const IndexAddress& address)
        : client(std::make_shared<ClusterClient>(parse_cluster_address(address), search_patience)),
          outline(read_outline(*client)) {}
    Connection(const Connection& whole, RightsFilter for_reader)
        : client(whole.client),
          filter(std::move(for_reader)),
          outline(filtered_outline(*client, whole.outline, filter)) {}

    std::string_view keep(std::string_view label) {
        const std::lock_guard lock(mutex);
        return *labels.emplace(label).first;
    }

    std::shared_ptr<ClusterClient> client;
    RightsFilter filter;  // every query goes through it
    Outline outline;
    std::mutex mutex;
    StringSet labels;
};

class ClusterSearch : public Search {
public:
    ClusterSearch(Connection& connection, const Query& query, const SearchOptions& options)
        : Search(options),
          connection_(connection),
          query_(query),
          stems_(*connection.client, connection.filter, connection.outline.languages, query),
          translated_(steered_query(with_prior(within_clause_limit(query)), options.steering)),
          finisher_(
              options, [this](Language language) -> const Query& { return reading(language); },
              [this](const Query& term) { return rarity(term); }) {}

    uint64_t count(uint64_t most) override { return count_of(translated_, most); }
    bool may_fold() const override { return kinships().any(); }
    Tally tally() override {
        return cluster_tally(*connection_.client, connection_.filter.on(translated_), kinships());
    }

    void each_ranked(size_t offset, size_t count, Finish finish, const HitVisitor& visit) override {
        const bool with_text = finish == Finish::yes && needs_text();
        const auto take = [&](std::span<const JsonValue> page) {
            std::vector<Hit> hits;
            std::ranges::transform(page, std::back_inserter(hits),
                                   [&](const JsonValue& found) { return hit_from(found); });
            if (finish == Finish::yes) {
                look_into(hits, false);
            }
            for (Hit& hit : hits) {
                if (finish == Finish::yes) {
                    finisher_.finish(hit, std::exchange(hit.document, {}));
                }
                visit(hit);
            }
        };
        const std::string request = hit_request(translated_, with_text);
        if (count > hits_at_once || offset > deepest_page - count) {
            return page_through(request, offset, count, take);
        }
        take(ask(fmt::format(R"({},"from":{},"size":{})", request, offset, count))
                 .json["hits"]["hits"]
                 .items());
    }

    std::vector<Hit> relatives(std::span<const uint64_t> keys) override {
        std::vector<Hit> hits;
        for (; !keys.empty(); keys = keys.subspan(std::min(keys.size(), hits_at_once))) {
            std::vector<std::string> values;
            for (const uint64_t key : keys.first(std::min(keys.size(), hits_at_once))) {
                values.push_back(fmt::format("\"{}\"", key));
            }
            const std::string query = fmt::format(
                R"({{"bool":{{"filter":{{"terms":{{"kin":[{}]}}}},
                    "should":{{"bool":{{"must":{},"_name":"match"}}}}}}}})",
                join(values, ","), translated_);
            const ClusterReply reply =
                ask(fmt::format(R"({},"size":{})", hit_request(query, false), deepest_page));
            for (const JsonValue& found : reply.json["hits"]["hits"].items()) {
                hits.emplace_back(hit_from(found)).matches =
                    is_among(found["matched_queries"], "match");
            }
        }
        return hits;
    }

    void finish(std::span<Hit> hits) override {
        look_into(hits, needs_text());
        for (Hit& hit : hits) {
            finisher_.finish(hit, std::exchange(hit.document, {}));
        }
    }

    // Returns the URL and the packed vectors of each of the best hits.
    std::vector<std::pair<std::string, std::string>> best_vectors(size_t count) {
        const ClusterReply reply =
            ask(fmt::format(R"("size":{},"_source":["url","vectors"],"query":{})", count,
                            connection_.filter.on(translated_)));
        std::vector<std::pair<std::string, std::string>> found;
        for (const JsonValue& hit : reply.json["hits"]["hits"].items()) {
            found.emplace_back(hit["_source"]["url"].string(),
                               decode_base64(hit["_source"]["vectors"].view()).value_or(""));
        }
        return found;
    }

private:
    using PageVisitor = std::function<void(std::span<const JsonValue>)>;

    Kinships kinships() const { return connection_.outline.kinships & options().kinships(); }
    bool needs_text() const { return options().titles || options().needs_text(); }

    // Replicas of a shard score a little differently, so the same query always goes to the same
    // replicas.
    ClusterReply ask(const std::string& request) {
        return search_whole(*connection_.client,
                            fmt::format("/_search?search_type=dfs_query_then_fetch&preference={}",
                                        hash64(translated_)),
                            request);
    }

    // Gives the hits their findings and, if asked, puts their stored blobs into `document`.
    void look_into(std::span<Hit> hits, bool with_text) {
        std::map<std::string, std::string> names;  // by the clause that they name
        const auto name_for = [&](const Query& term, Language language) {
            const std::string clause = translate(term, translation_for({&language, 1}, true));
            return names.try_emplace(clause, std::to_string(names.size())).first->second;
        };
        const auto is_wanted = [&](const Query& term) {
            return term.kind != Query::Kind::definition ||
                   (options().snippets &&
                    connection_.outline.sections.contains(definition_section));
        };
        std::vector<std::string> ids;
        for (const Hit& hit : hits) {
            ids.push_back(fmt::format("\"{}\"", hit.cluster_id));
            findings_for(reading(hit.labels.language), [&](const Query& term) {
                return is_wanted(term) && name_for(term, hit.labels.language).empty();
            });
        }
        if (hits.empty() || (names.empty() && !with_text)) {
            return;
        }

        std::vector<std::string> clauses;
        clauses.reserve(names.size());
        for (const auto& [clause, name] : names) {
            clauses.push_back(
                fmt::format(R"({{"bool":{{"filter":{},"_name":"{}"}}}})", clause, name));
        }
        const ClusterReply reply = ask(fmt::format(
            R"("size":{},"_source":{},
                "query":{{"bool":{{"filter":{},"should":[{}]}}}})",
            hits.size(), with_text ? R"(["stored"])" : "false",
            connection_.filter.on(fmt::format(R"({{"ids":{{"values":[{}]}}}})", join(ids, ","))),
            join(clauses, ",")));
        for (const JsonValue& found : reply.json["hits"]["hits"].items()) {
            const auto hit = std::ranges::find(hits, found["_id"].view(), &Hit::cluster_id);
            if (hit == hits.end()) {
                continue;
            }
            hit->findings = findings_for(reading(hit->labels.language), [&](const Query& term) {
                return is_wanted(term) &&
                       is_among(found["matched_queries"], name_for(term, hit->labels.language));
            });
            if (with_text) {
                hit->document = decode_base64(found["_source"]["stored"].view()).value_or("");
            }
        }
    }

    static uint64_t total_of(const ClusterReply& reply) {
        return static_cast<uint64_t>(reply.json["hits"]["total"]["value"].integer());
    }

    const Query& reading(Language language) {
        const auto [known, is_new] = readings_.try_emplace(language);
        return is_new ? known->second = read_in(language, query_) : known->second;
    }

    // A word gets its stems in all of these languages.
    Translation translation_for(std::span<const Language> languages, bool is_lean,
                                const Weights* weights = nullptr) {
        const Outline& outline = connection_.outline;
        weights = weights != nullptr ? weights : &options().weights;
        return {[this, languages](const std::string& word) {
                    std::set<std::string> stems;
                    for (const Language language : languages) {
                        std::ranges::move(stems_.stems(word, language),
                                          std::inserter(stems, stems.end()));
                    }
                    return std::vector(stems.begin(), stems.end());
                },
                [&outline, weights](std::string_view restriction) {
                    return searched_zones(outline.sections, outline.manifest.settings, *weights,
                                          restriction);
                },
                outline.sections.contains(definition_section), is_lean};
    }

    // A long question in many languages is asked once for all of them, and without the bonuses.
    std::string within_clause_limit(const Query& query) {
        std::string whole = in_all_languages(query, options().weights);
        if (!options().loose || clauses_in(whole) <= most_clauses) {
            return whole;
        }
        return translate(read_in(Language::none, query),
                         translation_for(connection_.outline.languages, true));
    }

    std::string with_prior(std::string query) const {
        const Outline& outline = connection_.outline;
        if (!outline.sections.contains(link_section) ||
            section_weight(link_section, outline.manifest.settings, options().weights, "") == 0) {
            return query;
        }
        return fmt::format(
            R"({{"function_score":{{"query":{},"field_value_factor":{{"field":"prior","missing":1}}}}}})",
            query);
    }

    // Languages for which the query has the same translation share a clause.
    std::string in_all_languages(const Query& query, const Weights& weights) {
        std::map<std::string, std::vector<std::string>> by_meaning;
        for (const Language& language : connection_.outline.languages) {
            const Translation translation = translation_for({&language, 1}, false, &weights);
            by_meaning[translate(read_in(language, query), translation)].push_back(
                fmt::format("\"{}\"", language_names[language]));
        }
        std::vector<std::string> clauses{R"({"match_none":{}})"};
        for (const auto& [meaning, languages] : by_meaning) {
            clauses.push_back(
                fmt::format(R"({{"bool":{{"must":{},"filter":{{"terms":{{"stemmed":[{}]}}}}}}}})",
                            meaning, join(languages, ",")));
        }
        return fmt::format(R"({{"bool":{{"should":[{}]}}}})", join(clauses, ","));
    }

    uint64_t count_of(const std::string& translated, uint64_t most) {
        return total_of(
            search_whole(*connection_.client, "/_search",
                         fmt::format(R"("size":0,"track_total_hits":{},"query":{})",
                                     most <= deepest_page ? std::to_string(most) : "true",
                                     connection_.filter.on(translated))));
    }

    // Returns how rare the term is, which decides which of several terms a snippet should show.
    double rarity(const Query& term) {
        size_t terms = 0;
        each_term(query_, [&](const Query& /*term*/) { ++terms; });
        if (terms < 2 && options().passages == 0) {
            return 1;
        }
        const WordEnd word_end = term.wordings.front().word_end;
        double sum = 0;
        for (const Word& word : term.typed()) {
            const std::string alone = in_all_languages(
                {.kind = Query::Kind::words, .wordings = {{{word}, 1, word_end}}, .quoted = true},
                {});
            const auto [known, is_new] = counts_.try_emplace(alone);
            const uint64_t all = connection_.outline.doc_count;
            known->second = is_new ? std::min(count_of(alone, every_match), all) : known->second;
            sum += inverse_document_frequency(known->second, all);
        }
        return sum;
    }

    std::string hit_request(const std::string& query, bool with_text) const {
        const std::string by_date =
            options().order == Order::score
                ? ""
                : fmt::format(R"({{"modified":{{"order":"{}","missing":"_last"}}}},)",
                              options().order == Order::newest ? "desc" : "asc");
        return fmt::format(R"("query":{},"track_total_hits":false,"track_scores":true,
            "sort":[{}"_score","key","worker"],"_source":{{"excludes":["vectors"{}]}})",
                           connection_.filter.on(query), by_date, with_text ? "" : R"(,"stored")");
    }

    // All pages come from one point in time, so that none repeats or skips a document.
    void page_through(const std::string& request, size_t offset, size_t count,
                      const PageVisitor& take) {
        ClusterClient& client = *connection_.client;
        const PointInTime point(client);
        std::string after;
        for (size_t left = count, found = hits_at_once; left > 0 && found == hits_at_once;) {
            const ClusterReply reply =
                search_whole(client, "//_search?search_type=dfs_query_then_fetch",
                             fmt::format(R"({},"size":{},{}{})", request, hits_at_once,
                                         point.request_member(), after));
            const std::vector<JsonValue> hits = reply.json["hits"]["hits"].items();
            found = hits.size();
            const size_t skipped = std::min(offset, found);
            const size_t taken = std::min(left, found - skipped);
            take(std::span(hits).subspan(skipped, taken));
            offset -= skipped;
            left -= taken;
            after = hits.empty() ? "" : R"(,"search_after":)" + hits.back()["sort"].json();
        }
    }

    Hit hit_from(const JsonValue& found) {
        const JsonValue source = found["_source"];
        Hit hit{.url = source["url"].string(),
                .score = found["_score"].number(),
                .labels = labels_in(source),
                .document = decode_base64(source["stored"].view()).value_or(""),
                .kin = kin_in(source),
                .cluster_id = found["_id"].string()};
        for (std::string_view& value : hit.labels.values) {
            value = connection_.keep(value);
        }
        if (source["modified"]) {
            hit.modified = from_unix(source["modified"].integer());
        }
        return hit;
    }

    Connection& connection_;
    Query query_;
    StemTable stems_;
    std::string translated_;
    HitFinisher finisher_;
    std::map<Language, Query> readings_;
    StringMap<uint64_t> counts_;
};

class ClusterEngine : public Engine {
public:
    ClusterEngine(const IndexAddress& address, std::span<const SynonymList> synonyms)
        : connection_(address),
          synonyms_(std::make_shared<Synonyms>(
              synonyms.empty() ? connection_.outline.manifest.synonyms : synonyms)) {}
    ClusterEngine(const ClusterEngine& whole, RightsFilter filter)
        : connection_(whole.connection_, std::move(filter)), synonyms_(whole.synonyms_) {}

    // Documents with rights may arrive at any moment, so there is always a filter.
    std::shared_ptr<const Engine> seen_by(const ReaderIdentity& reader) const override {
        static const StringMap<std::string> none;
        return std::make_shared<const ClusterEngine>(
            *this,
            connection_.filter.for_reader(reader.name.empty() ? none : known_rights(), reader));
    }

    std::shared_ptr<const Engine> without(const Erasures& erasures) const override {
        return std::make_shared<const ClusterEngine>(*this, connection_.filter.without(erasures));
    }

    const Tuning& tuning() const override { return connection_.outline.manifest.tuning; }

    uint64_t doc_count() const override { return connection_.outline.doc_count; }
    const Synonyms& synonyms() const override { return *synonyms_; }

    void each_section(const SectionVisitor& visit) const override {
        for (const auto& [name, docs] : connection_.outline.sections) {
            visit(name, docs);
        }
    }

    std::vector<Portion> portions() const override { return {connection_.outline.portion}; }

    std::vector<KnownWord> words(const WordPattern& pattern) const override {
        return connection_.outline.manifest.settings.contents < first_with_vocabulary
                   ? std::vector<KnownWord>()
                   : cluster_words(*connection_.client, connection_.filter, pattern, doc_count());
    }

    std::unique_ptr<Search> search(const Query& query,
                                   const SearchOptions& options) const override {
        return std::make_unique<ClusterSearch>(connection_, query, options);
    }

    bool may_have_vectors() const override { return true; }

    std::vector<CloseDocument> closest(const MeaningQuery& query) const override {
        const VectorQuery vector(query.vector);
        const Query words = query.condition ? all_of({query.words, *query.condition}) : query.words;
        std::vector<CloseDocument> found;
        bool has_other_model = false;
        for (auto& [url, packed] :
             ClusterSearch(connection_, words, query.options).best_vectors(reranked_hits)) {
            const Vectors vectors = Vectors::unpack(packed);
            if (vectors.keys.empty() || !vectors.model.is_same_as(query.model)) {
                has_other_model = has_other_model || !vectors.keys.empty();
                continue;
            }
            CloseDocument best{std::move(url), 0, -1};
            for (size_t i = 0; i < vectors.keys.size(); ++i) {
                const float similarity =
                    vector.similarity(vectors.code(i), scale_of(vectors.code(i)));
                best.passage = similarity > best.similarity ? i : best.passage;
                best.similarity = std::max(best.similarity, similarity);
            }
            found.push_back(std::move(best));
        }
        if (found.empty() && has_other_model) {
            fail_for_other_model();
        }
        return found;
    }

private:
    const StringMap<std::string>& known_rights() const {
        const std::lock_guard lock(rights_mutex_);
        return rights_ ? *rights_ : rights_.emplace(rights_in_cluster(*connection_.client));
    }

    mutable Connection connection_;
    std::shared_ptr<const Synonyms> synonyms_;
    mutable std::mutex rights_mutex_;
    mutable std::optional<StringMap<std::string>> rights_;
};

}  // namespace

std::unique_ptr<Engine> open_cluster(const IndexAddress& address,
                                     std::span<const SynonymList> synonyms) {
    return std::make_unique<ClusterEngine>(address, synonyms);
}

}  // namespace ds
