#include "search/opensearch/tally.hpp"

#include "base/log.hpp"

namespace ds {
namespace {

constexpr size_t most_facet_values = 10'000;

// `inner` is appended to each facet's aggregation.
std::string facet_aggregations(std::string_view inner) {
    std::vector<std::string> aggregations;
    aggregations.reserve(facet_count);
    for (const std::string_view facet : facet_names.words) {
        aggregations.push_back(
            fmt::format(R"("{0}":{{"terms":{{"field":"{0}","missing":"","size":{1}}}{2}}})", facet,
                        most_facet_values, inner));
    }
    return join(aggregations, ",");
}

// Adds the counts of groups where the aggregation has them, and otherwise those of documents.
void add_counts(const JsonValue& aggregation, Tallier& tallier) {
    const auto count_in = [](const JsonValue& bucket) {
        return static_cast<uint64_t>(
            (bucket["groups"] ? bucket["groups"]["value"] : bucket["doc_count"]).integer());
    };
    tallier.add_total(count_in(aggregation));
    for (size_t facet = 0; facet < facet_count; ++facet) {
        const JsonValue counted = aggregation[facet_names.words.at(facet)];
        for (const JsonValue& bucket : counted["buckets"].items()) {
            tallier.add_value(facet, bucket["key"].view(), count_in(bucket));
        }
        if (counted["sum_other_doc_count"].integer() > 0) {
            warn("only the {} commonest values of {} are counted", most_facet_values,
                 facet_names.words.at(facet));
        }
    }
}

std::string having_any(Kinships kinships) {
    std::vector<std::string> names;
    for (size_t kind = 0; kind < kinship_count; ++kind) {
        if (kinships[kind]) {
            names.push_back(fmt::format("\"{}\"", kinship_names.words.at(kind)));
        }
    }
    return fmt::format(R"({{"terms":{{"kinships":[{}]}}}})", join(names, ","));
}

void add_estimate(ClusterClient& client, const std::string& query, Kinships kinships,
                  Tallier& tallier) {
    const bool is_strict = kinships == SearchOptions().kinships();
    const std::string groups =
        fmt::format(R"("groups":{{"cardinality":{{"field":"{}","precision_threshold":10000}}}})",
                    is_strict ? "strict_group" : "loose_group");
    const ClusterReply reply = search_whole(
        client, "/_search",
        fmt::format(R"("size":0,"query":{},"aggs":{{"related":{{"filter":{},"aggs":{{{},{}}}}}}})",
                    query, having_any(kinships), groups,
                    facet_aggregations(fmt::format(R"(,"aggs":{{{}}})", groups))));
    add_counts(reply.json["aggregations"]["related"], tallier);
}

}  // namespace

Labels labels_in(const JsonValue& source) {
    Labels labels{
        .language = language_names.find(source["stemmed"].view()).value_or(Language::none),
        .role = copy_role_names.find(source["role"].view()).value_or(CopyRole::alone),
        .has_language_code = source["coded"].boolean(),
        .has_file_rights = source["file_rights"].boolean()};
    for (size_t facet = 0; facet < facet_count; ++facet) {
        labels.values.at(facet) = source[facet_names.words.at(facet)].view();
    }
    return labels;
}

KinKeys kin_in(const JsonValue& source) {
    KinKeys keys{};
    for (const JsonValue& item : source["kin"].items()) {
        const uint64_t key = to_number<uint64_t>(item.view()).value_or(0);
        keys.at(static_cast<size_t>(kinship_of(key))) = key;
    }
    return keys;
}

// The cluster counts the unrelated matches, and sends the others.
Tally cluster_tally(ClusterClient& client, const std::string& query, Kinships kinships) {
    const ClusterReply reply =
        search_whole(client, "/_search",
                     fmt::format(R"("size":{0},"query":{1},"post_filter":{2},"sort":"_doc",
            "_source":["kin","site","type","lang","source"],
            "aggs":{{"unrelated":{{"filter":{{"bool":{{"must_not":{2}}}}},"aggs":{{{3}}}}}}})",
                                 kinships.any() ? most_folded_exactly + 1 : 0, query,
                                 having_any(kinships), facet_aggregations("")));
    Tallier tallier;
    add_counts(reply.json["aggregations"]["unrelated"], tallier);

    const std::vector<JsonValue> related = reply.json["hits"]["hits"].items();
    std::deque<Labels> labels;
    if (related.size() > most_folded_exactly) {
        add_estimate(client, query, kinships, tallier);
    } else {
        for (const JsonValue& hit : related) {
            tallier.add_related(labels.emplace_back(labels_in(hit["_source"])),
                                keys_among(kin_in(hit["_source"]), kinships));
        }
    }
    return tallier.finish();
}

}  // namespace ds
