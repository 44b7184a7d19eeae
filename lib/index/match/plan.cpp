#include "index/match/plan.hpp"

#include "index/match/limit_matcher.hpp"
#include "index/match/prior_matcher.hpp"
#include "query/reading.hpp"

namespace ds {

Plan::Plan(const Snapshot& snapshot, const Query& query, Weights weights, Steering steering)
    : snapshot_(snapshot), leaves_(snapshot, std::move(weights)), steering_(std::move(steering)) {
    each_language(snapshot.languages(),
                  [&](Language language) { readings_[language] = read_in(language, query); });
}

MatcherPtr Plan::matcher(size_t segment, Scoring scoring) {
    return steered(unsteered(segment, scoring), steering_, snapshot_.segments()[segment]);
}

MatcherPtr Plan::unsteered(size_t segment, Scoring scoring) {
    const Segment& searched = snapshot_.segments()[segment].segment();
    std::vector<MatcherPtr> matchers;
    each_language(searched.labels().languages(), [&](Language language) {
        if (MatcherPtr one = matcher(reading(language), {segment, language}, scoring)) {
            matchers.push_back(std::move(one));
        }
    });
    MatcherPtr best = match_best(std::move(matchers));
    const bool has_prior =
        best && scoring == Scoring::full &&
        std::ranges::count(searched.sections(), link_section, &SectionInfo::name) > 0 &&
        leaves_.counts(link_section);
    return has_prior ? match_with_prior(std::move(best), searched) : std::move(best);
}

MatcherPtr Plan::matcher(const Query& part, Partition partition, Scoring scoring) {
    MatcherPtr required = without_bonuses(part, partition, scoring);
    if (!required || scoring == Scoring::none) {
        return required;
    }
    return match_with(std::move(required), possible(part.bonuses, partition, scoring));
}

std::unique_ptr<PassageScorer> Plan::passage_scorer(const Query& row, size_t segment) {
    return row.has_passage ? PassageScorer::create(leaves_.weighting(""),
                                                   snapshot_.segments()[segment].segment())
                           : nullptr;
}

MatcherPtr Plan::without_bonuses(const Query& part, Partition partition, Scoring scoring) {
    if (part.kind == Query::Kind::all || part.kind == Query::Kind::any) {
        return match_group(part, partition, scoring);
    }
    if (part.kind == Query::Kind::limit) {
        return match_limit(snapshot_.segments()[partition.segment].segment(), partition.language,
                           part.limit);
    }
    std::vector<MatcherPtr> matchers;
    std::ranges::move(ways(part, partition), std::back_inserter(matchers));
    return match_best(std::move(matchers));
}

std::vector<LeafPtr> Plan::ways(const Query& term, Partition partition) {
    std::vector<LeafPtr> matchers;
    for (Leaf& leaf : leaves_.make(term, partition)) {
        matchers.push_back(std::move(leaf.matcher));
    }
    return matchers;
}

MatcherPtr Plan::match_group(const Query& group, Partition partition, Scoring scoring) {
    auto scorer = scoring == Scoring::full ? passage_scorer(group, partition.segment) : nullptr;
    std::vector<MatcherPtr> children;
    for (const Query& child : group.children) {
        MatcherPtr one = scorer && child.is_in_passage() ? scorer->add_term(ways(child, partition))
                                                         : matcher(child, partition, scoring);
        if (one) {
            children.push_back(std::move(one));
        } else if (group.kind == Query::Kind::all) {
            return nullptr;
        }
    }

    MatcherPtr joined;
    if (group.kind == Query::Kind::any) {
        joined = match_any(std::move(children), group.least_children());
    } else {
        if (children.empty()) {
            children.push_back(match_language(snapshot_.segments()[partition.segment].segment(),
                                              partition.language));
        }
        joined = match_all(std::move(children), possible(group.excluded, partition, Scoring::none));
    }
    return joined && scorer ? match_with_passage(std::move(joined), std::move(scorer))
                            : std::move(joined);
}

std::vector<MatcherPtr> Plan::possible(std::span<const Query> parts, Partition partition,
                                       Scoring scoring) {
    std::vector<MatcherPtr> matchers;
    for (const Query& part : parts) {
        if (MatcherPtr one = matcher(part, partition, scoring)) {
            matchers.push_back(std::move(one));
        }
    }
    return matchers;
}

}  // namespace ds
