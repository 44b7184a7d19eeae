#include "search/opensearch/steering.hpp"

#include "base/json_writer.hpp"
#include "search/opensearch/schema.hpp"

namespace ds {
namespace {

// One function for each lift costs no clause, of which a cluster allows only a limited number.
std::string query_with_lifts(std::string query, std::span<const Lift> lifts, bool admit) {
    if (lifts.empty()) {
        return query;
    }
    std::vector<std::string> keys;
    std::vector<std::string> functions;
    for (const Lift& lift : lifts) {
        JsonWriter(keys.emplace_back()).value(as_keyword(lift.url));
        functions.push_back(fmt::format(R"({{"filter":{{"term":{{"key":{}}}}},"weight":{}}})",
                                        keys.back(), lift.score));
    }
    return fmt::format(
        R"({{"bool":{{{}{}{}{{"function_score":{{"query":{{"terms":{{"key":[{}]}}}},
        "functions":[{}],"score_mode":"first","boost_mode":"replace"}}}}]}}}})",
        admit ? R"("should":[)" : R"("must":)", query, admit ? "," : R"(,"should":[)",
        join(keys, ","), join(functions, ","));
}

}  // namespace

std::string wildcard_clause(std::string_view wildcard) {
    std::string value;
    JsonWriter(value).value(replaced(replaced(wildcard, "\\", "\\\\"), "?", "\\?"));
    return fmt::format(R"({{"wildcard":{{"key":{{"value":{},"case_insensitive":true}}}}}})", value);
}

std::string steered_query(std::string query, const Steering& steering) {
    query = query_with_lifts(std::move(query), steering.meanings, false);
    std::vector<std::string> functions;
    for (const Boost& boost : steering.boosts) {
        functions.push_back(fmt::format(R"({{"filter":{},"weight":{}}})",
                                        wildcard_clause(boost.wildcard), boost.factor));
    }
    if (!functions.empty()) {
        query =
            fmt::format(R"({{"function_score":{{"query":{},"functions":[{}],"max_boost":{}}}}})",
                        query, join(functions, ","), Boost::highest);
    }
    return query_with_lifts(std::move(query), steering.pins, true);
}

}  // namespace ds
