#include "search/opensearch/outline.hpp"

#include "search/opensearch/document.hpp"
#include "search/searcher.hpp"
#include "search/workers.hpp"
#include "text/fold.hpp"
#include "text/inflection.hpp"

namespace ds {
namespace {

constexpr size_t most_sections = 10'000;
// The number of documents that are sampled in each shard for each word.
constexpr size_t sampled_documents = 500;

void collect_spellings(const Query& query, Language language, std::set<std::string>& spellings) {
    for (const Wording& wording : query.wordings) {
        for (const Word& word : wording.words) {
            for (std::string& spelling : kindred_spellings(fold_accents(word.text), language)) {
                spellings.insert(std::move(spelling));
            }
        }
    }
    for (const auto* parts : {&query.children, &query.excluded}) {
        for (const Query& part : *parts) {
            collect_spellings(part, language, spellings);
        }
    }
}

void write_sense_aggregation(JsonWriter& json, const std::string& spelling) {
    json.begin_object().key("filter").begin_object().key("prefix").begin_object();
    json.member("senses", spelling + " ").end_object().end_object();
    json.key("aggs").begin_object().key("some").begin_object();
    json.key("sampler").begin_object().member("shard_size", sampled_documents).end_object();
    json.key("aggs").begin_object().key("senses").begin_object().key("terms").begin_object();
    json.member("field", "senses").member("execution_hint", "map").member("size", 100);
    json.member("include", fmt::format("\"{} \".*", spelling));
    json.end_object().end_object().end_object().end_object().end_object().end_object();
}

// The totals have a request of their own, because the cluster caches only requests for no hits.
ClusterReply read_totals(ClusterClient& client, const RightsFilter& filter) {
    return search_whole(client, "/_search",
                        fmt::format(R"("size":0,"query":{},
            "aggs":{{"languages":{{"terms":{{"field":"stemmed","size":100}}}},
            "kinships":{{"terms":{{"field":"kinships"}}}},
            "coded":{{"filter":{{"term":{{"coded":true}}}}}},
            "workers":{{"terms":{{"field":"worker","size":4096}},
                        "aggs":{{"done":{{"max":{{"field":"watermark"}}}}}}}},
            "sections":{{"terms":{{"field":"sections","size":{}}}}}}})",
                                    filter.on(R"({"match_all":{}})"), most_sections));
}

void take_counts(const JsonValue& aggregations, Outline& outline) {
    outline.sections = buckets_of(aggregations["sections"]);
    for (const auto& [language, count] : buckets_of(aggregations["languages"])) {
        outline.languages.push_back(language_names.find(language).value_or(Language::none));
        outline.doc_count += count;
    }

    // Every page has a key for its address, which matters only if some address has a code.
    for (const auto& [kind, count] : buckets_of(aggregations["kinships"])) {
        const auto kinship = kinship_names.find(kind);
        if (kinship &&
            (kinship != Kinship::address || aggregations["coded"]["doc_count"].integer() > 0)) {
            outline.kinships.set(static_cast<size_t>(*kinship));
        }
    }
}

}  // namespace

Outline filtered_outline(ClusterClient& client, Outline whole, const RightsFilter& filter) {
    Outline outline{.manifest = std::move(whole.manifest), .portion = std::move(whole.portion)};
    take_counts(read_totals(client, filter).json["aggregations"], outline);
    return outline;
}

ClusterReply search_whole(ClusterClient& client, std::string_view path, std::string_view body) {
    ClusterReply reply = client.require("POST",
                                        fmt::format("{}{}allow_partial_search_results=false", path,
                                                    contains(path, "?") ? '&' : '?'),
                                        fmt::format("{{{}}}", body));
    const JsonValue shards = reply.json["_shards"];
    const int64_t missing = std::max(shards["failed"].integer(),
                                     shards["total"].integer() - shards["successful"].integer());
    if (missing > 0 || reply.json["timed_out"].boolean()) {
        client.outage(missing > 0 ? fmt::format("{} of {} shards did not answer, so the results "
                                                "would be partial",
                                                missing, shards["total"].integer())
                                  : "the search timed out, so the results would be partial");
    }
    return reply;
}

Engine::SectionCounts buckets_of(const JsonValue& aggregation) {
    Engine::SectionCounts counts;
    for (const JsonValue& bucket : aggregation["buckets"].items()) {
        counts[bucket["key"].string()] = static_cast<uint64_t>(bucket["doc_count"].integer());
    }
    return counts;
}

// A worker's count includes its state document, so a worker with documents counts more than 1.
StringSet divisions_of(const JsonValue& workers) {
    StringSet divisions;
    for (const auto& [worker, count] : buckets_of(workers)) {
        if (count > 1) {
            divisions.emplace(cut(worker, 'f').second);
        }
    }
    return divisions;
}

// When the number of workers changes, the old workers' states stay behind without documents. They
// are ignored.
std::vector<Shard> absent_workers_of(const JsonValue& workers) {
    const StringSet in_use = divisions_of(workers);
    std::vector<Shard> present;
    for (const auto& [name, count] : buckets_of(workers)) {
        const std::optional<Shard> worker = parse_shard(name);
        if (worker && (in_use.empty() || in_use.contains(std::to_string(worker->count)))) {
            present.push_back(*worker);
        }
    }
    return absent_workers(present);
}

Outline read_outline(ClusterClient& client) {
    require_own_domain(client);
    const std::string& name = client.address().name;
    const ClusterReply totals = read_totals(client, {});
    const ClusterReply states = search_whole(
        client, "/_search", R"("size":1,"query":{"exists":{"field":"watermark"}},"sort":"worker")");
    const std::vector<JsonValue> found = states.json["hits"]["hits"].items();
    if (found.empty()) {
        index_exists(client);
        fail("{} is empty; the next ds-run or ds-index with this DBAddr fills it", name);
    }

    const JsonValue aggregations = totals.json["aggregations"];
    Outline outline{.manifest = decode_state(found.front()["_source"]).manifest};
    require_analyser(outline.manifest.settings, name);
    take_counts(aggregations, outline);
    const auto is_filling = [](const JsonValue& worker) {
        return worker["done"]["value"].number() < 0;
    };
    outline.portion = {outline.manifest.ledger_id, outline.manifest.settings.share,
                       std::ranges::any_of(aggregations["workers"]["buckets"].items(), is_filling),
                       divisions_of(aggregations["workers"]).size() > 1,
                       absent_workers_of(aggregations["workers"])};
    return outline;
}

StemTable::StemTable(ClusterClient& client, const RightsFilter& filter,
                     std::span<const Language> languages, const Query& query) {
    std::set<std::string> spellings;
    for (const Language language : languages) {
        if (stems_with_accents(language)) {
            collect_spellings(query, language, spellings);
        }
    }
    if (spellings.empty()) {
        return;
    }
    std::string starts;
    std::string aggregations;
    JsonWriter any(starts);
    JsonWriter each(aggregations);
    size_t number = 0;
    for (const std::string& spelling : spellings) {
        any.begin_object().key("prefix").begin_object().member("senses", spelling + " ");
        any.end_object().end_object();
        write_sense_aggregation(each.key(std::to_string(++number)), spelling);
    }
    const ClusterReply reply =
        search_whole(client, "/_search",
                     fmt::format(R"("size":0,"query":{},"aggs":{{{}}})",
                                 filter.on(fmt::format(R"({{"bool":{{"should":[{}]}}}})", starts)),
                                 aggregations));
    for (const JsonValue& word : reply.json["aggregations"].members()) {
        senses_.merge(buckets_of(word["some"]["senses"]));
    }
}

std::vector<std::string> StemTable::stems(const std::string& word, Language language) {
    const std::string typed = fold_accents(word);
    const std::vector<std::string> guessed = stems_of(word, language);
    std::set<std::string> stems(guessed.begin(), guessed.end());
    for (const std::string& spelling : kindred_spellings(typed, language)) {
        const std::string start = sense_keyword(language, spelling, "");
        for (auto sense = senses_.lower_bound(start);
             sense != senses_.end() && sense->first.starts_with(start); ++sense) {
            // A regular plural that is its own stem is left to the stemmer.
            if (const std::string stem = sense->first.substr(start.size());
                stem != spelling || (spelling + 's' != typed && spelling != typed + 's')) {
                stems.insert(stem);
            }
        }
    }
    return {stems.begin(), stems.end()};
}

}  // namespace ds
