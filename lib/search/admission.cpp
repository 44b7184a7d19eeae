#include "search/admission.hpp"

namespace ds {
namespace {

std::optional<Query> condition_in(const Query& part, Admission::Demands demands) {
    if (part.kind == Query::Kind::limit) {
        return part.limit.kind == Limit::Kind::page ? std::nullopt : std::optional(part);
    }
    const bool is_demand =
        part.quoted || part.stress == Query::Stress::required || !part.section.empty();
    if (is_demand && demands == Admission::Demands::hold) {
        return part;
    }

    Query all{.kind = Query::Kind::all, .excluded = part.excluded};
    Query alternatives;
    size_t open_alternatives = 0;
    for (const Query& child : part.children) {
        const bool is_needed =
            part.kind == Query::Kind::all || child.stress == Query::Stress::required;
        if (std::optional<Query> condition = condition_in(child, demands)) {
            (is_needed ? all : alternatives).children.push_back(std::move(*condition));
        } else {
            open_alternatives += is_needed ? 0 : 1;
        }
    }
    if (open_alternatives == 0 && !alternatives.children.empty()) {
        all.children.push_back(std::move(alternatives));
    }
    return all.children.empty() && all.excluded.empty() ? std::nullopt
                                                        : std::optional(std::move(all));
}

}  // namespace

Admission::Admission(const Engine& engine, const Query& query, Demands demands)
    : engine_(engine), condition_(condition_in(query, demands)) {}

bool Admission::admits(const std::string& url) const {
    const SearchOptions plain;
    return !condition_ ||
           engine_.search(all_of({query_for_page(url), *condition_}), plain)->count(1) > 0;
}

Query query_for_page(const std::string& url) {
    return {.kind = Query::Kind::limit, .limit = {.kind = Limit::Kind::page, .values = {url}}};
}

}  // namespace ds
