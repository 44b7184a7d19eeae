#include "search/opensearch/engine.hpp"

#include "base/base64.hpp"
#include "base/hash.hpp"
#include "base/log.hpp"
#include "query/reading.hpp"
#include "search/opensearch/outline.hpp"
#include "search/opensearch/point_in_time.hpp"
#include "search/opensearch/translate.hpp"

namespace ds {
namespace {

// Short, because a person is waiting for the answer.
constexpr Seconds search_patience{2};
constexpr size_t hits_at_once = 1000;
constexpr size_t deepest_page = 10'000;
constexpr size_t most_facet_values = 10'000;

// What all searches of one engine share.
struct Connection {
    explicit Connection(const IndexAddress& address)
        : client(parse_cluster_address(address), search_patience), outline(read_outline(client)) {}

    std::string_view keep(std::string_view label) {
        const std::lock_guard lock(mutex);
        return *labels.emplace(label).first;
    }

    ClusterClient client;
    Outline outline;
    std::mutex mutex;
    StringSet labels;
};

class ClusterSearch : public Search {
public:
    ClusterSearch(Connection& connection, const Query& query, const SearchOptions& options)
        : connection_(connection),
          options_(options),
          query_(query),
          stems_(connection.client, connection.outline.languages, query),
          translated_(in_all_languages(query, options.weights)) {}

    uint64_t count(uint64_t most) override { return count_of(translated_, most); }

    Tally tally() override {
        std::vector<std::string> aggregations;
        aggregations.reserve(facet_count);
        for (const std::string_view facet : facet_names.words) {
            aggregations.push_back(fmt::format(R"("{0}":{{"terms":{{"field":"{0}","size":{1}}}}})",
                                               facet, most_facet_values));
        }
        const ClusterReply reply =
            search_whole(connection_.client, "/_search",
                         fmt::format(R"("size":0,"track_total_hits":true,"query":{},"aggs":{{{}}})",
                                     translated_, join(aggregations, ",")));
        FacetSums sums;
        for (size_t facet = 0; facet < facet_count; ++facet) {
            const JsonValue counted = reply.json["aggregations"][facet_names.words.at(facet)];
            sums.at(facet) = buckets_of(counted);
            if (counted["sum_other_doc_count"].integer() > 0) {
                warn("only the {} commonest values of {} are counted", most_facet_values,
                     facet_names.words.at(facet));
            }
        }
        return make_tally(total_of(reply), sums);
    }

    void each_hit(const std::function<void(Hit&)>& visit) override {
        HitFinisher finisher(
            options_, [&](Language language) -> const Query& { return reading(language); },
            [&](const Query& term) { return rarity(term); });
        const auto take = [&](const JsonValue& found) {
            Hit hit = hit_from(found);
            finisher.finish(hit, decode_base64(found["_source"]["stored"].view()).value_or(""));
            visit(hit);
        };
        const std::string request = hit_request(finisher.needs_text());
        if (options_.count > hits_at_once || options_.offset > deepest_page - options_.count) {
            return page_through(request, take);
        }
        // Replicas of a shard score a little differently, so the same query always goes to the same
        // replicas.
        const ClusterReply reply = search_whole(
            connection_.client,
            fmt::format("/_search?search_type=dfs_query_then_fetch&preference={}",
                        hash64(translated_)),
            fmt::format(R"({},"from":{},"size":{})", request, options_.offset, options_.count));
        std::ranges::for_each(reply.json["hits"]["hits"].items(), take);
    }

private:
    static uint64_t total_of(const ClusterReply& reply) {
        return static_cast<uint64_t>(reply.json["hits"]["total"]["value"].integer());
    }

    const Query& reading(Language language) {
        const auto [known, is_new] = readings_.try_emplace(language);
        return is_new ? known->second = read_in(language, query_) : known->second;
    }

    // Languages for which the query has the same translation share a clause.
    std::string in_all_languages(const Query& query, const Weights& weights) {
        const Outline& outline = connection_.outline;
        std::map<std::string, std::vector<std::string>> by_meaning;
        for (const Language language : outline.languages) {
            const Translation translation{
                [&](const std::string& word) { return stems_.stems(word, language); },
                [&](std::string_view restriction) {
                    return searched_zones(outline.sections, outline.manifest.settings, weights,
                                          restriction);
                }};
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
        return total_of(search_whole(
            connection_.client, "/_search",
            fmt::format(R"("size":0,"track_total_hits":{},"query":{})",
                        most <= deepest_page ? std::to_string(most) : "true", translated)));
    }

    // Returns how rare the term is, which decides which of several terms a snippet should show.
    double rarity(const Query& term) {
        size_t terms = 0;
        each_term(query_, [&](const Query& /*term*/) { ++terms; });
        if (terms < 2) {
            return 1;
        }
        const auto kind = term.kind == Query::Kind::prefix ? term.kind : Query::Kind::words;
        double sum = 0;
        for (const Word& word : term.typed()) {
            const std::string alone = in_all_languages({kind, {{{word}}}}, {});
            const auto [known, is_new] = counts_.try_emplace(alone);
            const uint64_t all = connection_.outline.doc_count;
            known->second = is_new ? std::min(count_of(alone, every_match), all) : known->second;
            sum += inverse_document_frequency(known->second, all);
        }
        return sum;
    }

    std::string hit_request(bool with_text) const {
        const std::string by_date =
            options_.order == Order::score
                ? ""
                : fmt::format(R"({{"modified":{{"order":"{}","missing":"_last"}}}},)",
                              options_.order == Order::newest ? "desc" : "asc");
        return fmt::format(R"("query":{},"track_total_hits":false,"track_scores":true,
            "sort":[{}"_score","key","worker"],"_source":{{"excludes":[{}]}})",
                           translated_, by_date, with_text ? "" : R"("stored")");
    }

    // All pages come from one point in time, so that none repeats or skips a document.
    void page_through(const std::string& request,
                      const std::function<void(const JsonValue&)>& take) {
        ClusterClient& client = connection_.client;
        const PointInTime point(client);
        std::string after;
        size_t passed = 0;
        for (size_t left = options_.count, found = hits_at_once;
             left > 0 && found == hits_at_once;) {
            const ClusterReply reply =
                search_whole(client, "//_search?search_type=dfs_query_then_fetch",
                             fmt::format(R"({},"size":{},{}{})", request, hits_at_once,
                                         point.request_member(), after));
            const std::vector<JsonValue> hits = reply.json["hits"]["hits"].items();
            found = hits.size();
            for (const JsonValue& hit : hits) {
                if (++passed > options_.offset && left > 0) {
                    take(hit);
                    --left;
                }
            }
            after = hits.empty() ? "" : R"(,"search_after":)" + hits.back()["sort"].json();
        }
    }

    Hit hit_from(const JsonValue& found) {
        const JsonValue source = found["_source"];
        Hit hit{.url = source["url"].string(), .score = found["_score"].number()};
        hit.labels.language =
            language_names.find(source["stemmed"].view()).value_or(Language::none);
        for (size_t facet = 0; facet < facet_count; ++facet) {
            hit.labels.values.at(facet) =
                connection_.keep(source[facet_names.words.at(facet)].view());
        }
        if (source["modified"]) {
            hit.modified = from_unix(source["modified"].integer());
        }
        return hit;
    }

    Connection& connection_;
    const SearchOptions& options_;
    Query query_;
    StemTable stems_;
    std::string translated_;
    std::map<Language, Query> readings_;
    StringMap<uint64_t> counts_;
};

class ClusterEngine : public Engine {
public:
    ClusterEngine(const IndexAddress& address, std::span<const SynonymList> synonyms)
        : connection_(address),
          synonyms_(synonyms.empty() ? connection_.outline.manifest.synonyms : synonyms) {}

    uint64_t doc_count() const override { return connection_.outline.doc_count; }
    const Synonyms& synonyms() const override { return synonyms_; }

    void each_section(const SectionVisitor& visit) const override {
        for (const auto& [name, docs] : connection_.outline.sections) {
            visit(name, docs);
        }
    }

    std::vector<Portion> portions() const override { return {connection_.outline.portion}; }

    std::unique_ptr<Search> search(const Query& query,
                                   const SearchOptions& options) const override {
        return std::make_unique<ClusterSearch>(connection_, query, options);
    }

private:
    mutable Connection connection_;
    Synonyms synonyms_;
};

}  // namespace

std::unique_ptr<Engine> open_cluster(const IndexAddress& address,
                                     std::span<const SynonymList> synonyms) {
    return std::make_unique<ClusterEngine>(address, synonyms);
}

}  // namespace ds
