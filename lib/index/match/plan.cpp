#include "index/match/plan.hpp"

#include "index/match/limit_matcher.hpp"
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

MatcherPtr Plan::matcher(const Query& part, Partition partition) {
    MatcherPtr required = without_bonuses(part, partition);
    return required ? match_with(std::move(required), possible(part.bonuses, partition)) : nullptr;
}

MatcherPtr Plan::without_bonuses(const Query& part, Partition partition) {
    switch (part.kind) {
    case Query::Kind::all:
        return match_every(part, partition);
    case Query::Kind::any:
        return match_any(possible(part.children, partition));
    case Query::Kind::limit:
        return match_limit(snapshot_.segments()[partition.segment].segment(), partition.language,
                           part.limit);
    default:
        std::vector<MatcherPtr> ways;
        for (Leaf& leaf : leaves_.make(part, partition)) {
            ways.push_back(std::move(leaf.matcher));
        }
        return match_best(std::move(ways));
    }
}

MatcherPtr Plan::match_every(const Query& part, Partition partition) {
    std::vector<MatcherPtr> required;
    for (const Query& child : part.children) {
        if (!required.emplace_back(matcher(child, partition))) {
            return nullptr;
        }
    }
    if (required.empty()) {
        required.push_back(
            match_language(snapshot_.segments()[partition.segment].segment(), partition.language));
    }
    return match_all(std::move(required), possible(part.excluded, partition));
}

std::vector<MatcherPtr> Plan::possible(std::span<const Query> parts, Partition partition) {
    std::vector<MatcherPtr> matchers;
    for (const Query& part : parts) {
        if (MatcherPtr one = matcher(part, partition)) {
            matchers.push_back(std::move(one));
        }
    }
    return matchers;
}

}  // namespace ds
