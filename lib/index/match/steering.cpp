#include "index/match/steering.hpp"

#include <algorithm>

namespace ds {
namespace {

class LiftMatcher : public Matcher {
public:
    using Entry = std::pair<DocId, Score>;

    explicit LiftMatcher(std::vector<Entry> entries)
        : Matcher(entries.size()), entries_(std::move(entries)) {
        std::ranges::sort(entries_);
    }

    Window window(DocId from, DocId /*reach*/) override {
        const Entry next = entry_from(from);
        return next.first > from ? Window{next.first - 1, 0} : Window{from, next.second};
    }

    Score ceiling() override { return score(); }
    Score score() final { return entry_from(candidate()).second; }

private:
    Entry entry_from(DocId doc) const {
        const auto found = std::ranges::lower_bound(entries_, doc, {}, &Entry::first);
        return found == entries_.end() ? Entry(no_doc, 0) : *found;
    }

    DocId find(DocId from, DocId /*last*/, Score /*need*/) override {
        return entry_from(from).first;
    }

    std::vector<Entry> entries_;
};

// A match keeps a score above 0.
Score multiplied(Score score, double factor) {
    return score == 0 ? 0
                      : std::max<Score>(static_cast<Score>(static_cast<double>(score) * factor), 1);
}

class BoostMatcher : public Matcher {
public:
    BoostMatcher(MatcherPtr matcher, std::span<const Boost> boosts, const Segment& segment)
        : Matcher(matcher->cost()),
          matcher_(std::move(matcher)),
          boosts_(boosts),
          segment_(segment) {
        for (const Boost& boost : boosts) {
            highest_ = std::min(highest_ * std::max(boost.factor, 1.0), Boost::highest);
        }
    }

    Window window(DocId from, DocId reach) override {
        const Window own = matcher_->window(from, reach);
        return {own.last, multiplied(own.bound, highest_)};
    }

    bool matches() override { return matcher_->matches(); }
    Score ceiling() override { return multiplied(matcher_->ceiling(), factor()); }
    Score score() override { return multiplied(matcher_->score(), factor()); }

private:
    DocId find(DocId from, DocId last, Score need) override {
        const double own_need = static_cast<double>(need) / highest_ - 2;
        return matcher_->next(from, last, own_need < 1 ? 0 : static_cast<Score>(own_need));
    }

    double factor() const { return boost_factor(boosts_, segment_.url(candidate())); }

    MatcherPtr matcher_;
    std::span<const Boost> boosts_;
    const Segment& segment_;
    double highest_ = 1;
};

std::vector<MatcherPtr> match_lifts(std::span<const Lift> lifts, bool admits,
                                    const LiveSegment& live) {
    std::vector<LiftMatcher::Entry> entries;
    for (const Lift& lift : lifts) {
        if (const std::optional<DocId> doc =
                lift.admits == admits ? live.find(lift.url) : std::nullopt) {
            entries.emplace_back(*doc, 1 + static_cast<Score>(lift.score * score_unit));
        }
    }
    std::vector<MatcherPtr> one_or_none;
    if (!entries.empty()) {
        one_or_none.push_back(std::make_unique<LiftMatcher>(std::move(entries)));
    }
    return one_or_none;
}

MatcherPtr with_lifts(MatcherPtr matcher, std::span<const Lift> lifts, const LiveSegment& live) {
    if (lifts.empty()) {
        return matcher;
    }
    std::vector<MatcherPtr> either = match_lifts(lifts, true, live);
    if (matcher) {
        either.push_back(match_with(std::move(matcher), match_lifts(lifts, false, live)));
    }
    return match_any(std::move(either));
}

}  // namespace

double lift_of(std::span<const Lift> lifts, std::string_view url) {
    const auto found = std::ranges::find(lifts, url, &Lift::url);
    return found == lifts.end() ? 0 : found->score;
}

MatcherPtr steered(MatcherPtr words, const Steering& steering, const LiveSegment& live) {
    MatcherPtr matcher = with_lifts(std::move(words), steering.meanings, live);
    if (matcher && !steering.boosts.empty()) {
        matcher =
            std::make_unique<BoostMatcher>(std::move(matcher), steering.boosts, live.segment());
    }
    return with_lifts(std::move(matcher), steering.pins, live);
}

}  // namespace ds
