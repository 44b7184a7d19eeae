#include "search/opensearch/rights.hpp"

#include "base/hash.hpp"
#include "base/utf8.hpp"
#include "search/opensearch/outline.hpp"
#include "search/opensearch/steering.hpp"

namespace ds {
namespace {

// A keyword has a limited length, so long rights are stored in pieces. Each piece starts with the
// key of the rights and with its own number.
constexpr size_t rights_piece_bytes = 8000;
constexpr size_t pieces_at_once = 5000;

// A cluster allows 65,536 values in one clause.
constexpr size_t keys_in_clause = 60'000;

}  // namespace

void write_rights(std::string_view rights, JsonWriter& json) {
    if (rights.empty()) {
        return;
    }
    const std::string key = digest_of(rights);
    json.member("rights_key", key).key("rights").begin_array();
    for (size_t number = 0; !rights.empty(); ++number) {
        const std::string_view piece = utf8_prefix(rights, rights_piece_bytes);
        json.value(fmt::format("{} {:06} {}", key, number, piece));
        rights.remove_prefix(piece.size());
    }
    json.end_array();
}

StringMap<std::string> rights_in_cluster(ClusterClient& client) {
    StringMap<std::string> texts;
    std::string after;
    for (size_t found = pieces_at_once; found == pieces_at_once;) {
        const ClusterReply reply =
            search_whole(client, "/_search",
                         fmt::format(R"("size":0,"aggs":{{"all":{{"composite":{{"size":{},
            "sources":[{{"piece":{{"terms":{{"field":"rights"}}}}}}]{}}}}}}})",
                                     pieces_at_once, after));
        const JsonValue all = reply.json["aggregations"]["all"];
        const std::vector<JsonValue> buckets = all["buckets"].items();
        for (const JsonValue& bucket : buckets) {
            const auto [key, numbered] = cut(bucket["key"]["piece"].view(), ' ');
            texts[std::string(key)] += cut(numbered, ' ').second;
        }
        found = buckets.size();
        after = R"(,"after":)" + all["after_key"].json();
    }
    std::erase_if(texts, [](const auto& entry) { return digest_of(entry.second) != entry.first; });
    return texts;
}

RightsFilter RightsFilter::for_reader(const StringMap<std::string>& known,
                                      const ReaderIdentity& reader) const {
    std::vector<std::string> keys;
    for (const auto& [key, rights] : known) {
        if (reader.may_read(rights)) {
            keys.push_back('"' + key + '"');
        }
    }
    std::ranges::sort(keys);

    std::vector<std::string> ways{R"({"bool":{"must_not":{"exists":{"field":"rights_key"}}}})"};
    for (std::span<const std::string> rest = keys; !rest.empty();) {
        const auto some = rest.first(std::min(rest.size(), keys_in_clause));
        ways.push_back(fmt::format(R"({{"terms":{{"rights_key":[{}]}}}})", join(some, ",")));
        rest = rest.subspan(some.size());
    }
    RightsFilter narrower = *this;
    narrower.clauses_.push_back(fmt::format(R"({{"bool":{{"should":[{}]}}}})", join(ways, ",")));
    return narrower;
}

RightsFilter RightsFilter::without(const Erasures& erasures) const {
    std::vector<std::string> ways;
    for (const Erasure& erasure : erasures.all()) {
        ways.push_back(wildcard_clause(erasure.url));
        ways.push_back(wildcard_clause(erasure.url + "#*"));
    }
    RightsFilter narrower = *this;
    narrower.clauses_.push_back(fmt::format(R"({{"bool":{{"must_not":[{}]}}}})", join(ways, ",")));
    return narrower;
}

std::string RightsFilter::on(std::string_view query) const {
    return is_open() ? std::string(query)
                     : fmt::format(R"({{"bool":{{"must":{},"filter":[{}]}}}})", query,
                                   join(clauses_, ","));
}

}  // namespace ds
