#include "index/plan.hpp"

#include "index/limit_matcher.hpp"
#include "query/reading.hpp"

namespace ds {

Plan::Plan(const Snapshot& snapshot, const Query& query, Weights weights)
    : snapshot_(snapshot), leaves_(snapshot, std::move(weights)) {
    each_language(snapshot.languages(),
                  [&](Language language) { readings_[language] = read_in(language, query); });
}

MatcherPtr Plan::matcher(size_t segment) {
    std::vector<MatcherPtr> matchers;
    each_language(snapshot_.segments()[segment].segment().labels().languages(),
                  [&](Language language) {
                      if (MatcherPtr one = matcher(reading(language), {segment, language})) {
                          matchers.push_back(std::move(one));
                      }
                  });
    return match_best(std::move(matchers));
}

MatcherPtr Plan::matcher(const Query& part, Shelf shelf) {
    MatcherPtr required = without_bonuses(part, shelf);
    return required ? match_with(std::move(required), possible(part.bonuses, shelf)) : nullptr;
}

MatcherPtr Plan::without_bonuses(const Query& part, Shelf shelf) {
    switch (part.kind) {
    case Query::Kind::all:
        return match_every(part, shelf);
    case Query::Kind::any:
        return match_any(possible(part.children, shelf));
    case Query::Kind::limit:
        return match_limit(snapshot_.segments()[shelf.segment].segment(), shelf.language,
                           part.limit);
    default:
        std::vector<MatcherPtr> ways;
        for (Leaf& leaf : leaves_.make(part, shelf)) {
            ways.push_back(std::move(leaf.matcher));
        }
        return match_best(std::move(ways));
    }
}

MatcherPtr Plan::match_every(const Query& part, Shelf shelf) {
    std::vector<MatcherPtr> required;
    for (const Query& child : part.children) {
        if (!required.emplace_back(matcher(child, shelf))) {
            return nullptr;
        }
    }
    if (required.empty()) {
        required.push_back(
            match_language(snapshot_.segments()[shelf.segment].segment(), shelf.language));
    }
    return match_all(std::move(required), possible(part.excluded, shelf));
}

std::vector<MatcherPtr> Plan::possible(std::span<const Query> parts, Shelf shelf) {
    std::vector<MatcherPtr> matchers;
    for (const Query& part : parts) {
        if (MatcherPtr one = matcher(part, shelf)) {
            matchers.push_back(std::move(one));
        }
    }
    return matchers;
}

}  // namespace ds
