#include "index/match/prior_matcher.hpp"

namespace ds {
namespace {

constexpr double highest_prior_share = 0.06;

Score raised(Score score, double share) {
    return score + static_cast<Score>(static_cast<double>(score) * share);
}

class PriorMatcher : public Matcher {
public:
    PriorMatcher(MatcherPtr matcher, const Segment& segment)
        : Matcher(matcher->cost()),
          matcher_(std::move(matcher)),
          labels_(segment.labels()),
          shares_(labels_.size(), -1) {}

    Window window(DocId from, DocId reach) override {
        const Window own = matcher_->window(from, reach);
        return {own.last, raised(own.bound, highest_prior_share)};
    }

    bool matches() override { return matcher_->matches(); }
    Score ceiling() override { return raised(matcher_->ceiling(), share()); }

    Score score() override {
        const Score highest = ceiling();
        return highest < need_ ? highest : raised(matcher_->score(), share());
    }

private:
    DocId find(DocId from, DocId last, Score need) override {
        need_ = need;
        const double own_need = static_cast<double>(need) / (1 + highest_prior_share) - 2;
        return matcher_->next(from, last, own_need < 1 ? 0 : static_cast<Score>(own_need));
    }

    double share() {
        const LabelsId id = labels_.id_of(candidate());
        if (shares_[id] < 0) {
            shares_[id] = prior_share(labels_[id].citation_level);
        }
        return shares_[id];
    }

    MatcherPtr matcher_;
    const LabelsReader& labels_;
    std::vector<double> shares_;  // by LabelsId; negative until it is needed
    Score need_ = 0;
};

}  // namespace

double prior_share(uint8_t citation_level) {
    return highest_prior_share * citation_level / Citations::highest_level;
}

MatcherPtr match_with_prior(MatcherPtr matcher, const Segment& segment) {
    return std::make_unique<PriorMatcher>(std::move(matcher), segment);
}

}  // namespace ds
