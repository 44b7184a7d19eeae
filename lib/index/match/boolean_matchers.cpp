#include <algorithm>
#include <functional>
#include <span>

#include "index/match/matcher.hpp"

namespace ds {
namespace {

struct Child {
    MatcherPtr matcher;
    Score bound = 0;  // the child's highest possible score in the latest window
};

// The base of the matchers whose score is the sum of their children's scores.
class SumMatcher : public Matcher {
protected:
    SumMatcher(std::vector<MatcherPtr> matchers, uint64_t cost) : Matcher(cost) {
        for (MatcherPtr& matcher : matchers) {
            children_.push_back({std::move(matcher)});
        }
    }

    // The first `weak` children adapt to the window that the others set.
    Window sum_windows(DocId from, size_t weak = 0) {
        Window sum{last_doc, 0};
        for (size_t i = children_.size(); i-- > 0;) {
            const Window window = children_[i].matcher->window(from, i < weak ? sum.last : from);
            children_[i].bound = window.bound;
            sum = {std::min(sum.last, window.last), sum.bound + window.bound};
        }
        total_bound_ = sum.bound;
        return sum;
    }

    // Returns the score that a child must reach for the sum to reach `need`, assuming that all
    // other children score their bounds.
    Score need_of(const Child& child, Score need) const {
        return need - std::min(need, total_bound_ - child.bound);
    }

    Score sum_ceilings(DocId doc) const {
        Score sum = 0;
        for (const Child& child : children_) {
            sum += child.matcher->is_on(doc) ? child.matcher->ceiling() : 0;
        }
        return sum;
    }

    std::vector<Child>& children() { return children_; }
    Score total_bound() const { return total_bound_; }

public:
    Score ceiling() override { return sum_ceilings(candidate()); }

private:
    std::vector<Child> children_;
    Score total_bound_ = 0;
};

class AllMatcher : public SumMatcher {
public:
    // `required` is sorted by cost. The cheapest child proposes documents and the others check
    // them.
    AllMatcher(std::vector<MatcherPtr> required, std::vector<MatcherPtr> excluded, uint64_t cost)
        : SumMatcher(std::move(required), cost), excluded_(std::move(excluded)) {}

    Window window(DocId from, DocId /*reach*/) override { return sum_windows(from); }

    bool matches() override {
        return std::ranges::all_of(children(), &Matcher::matches, &Child::matcher) &&
               !is_excluded();
    }

    Score score() override {
        Score sum = 0;
        for (const Child& child : children()) {
            const Score score = child.matcher->score();
            if (score == 0) {
                return 0;
            }
            sum += score;
        }
        return is_excluded() ? 0 : sum;
    }

private:
    bool is_excluded() {
        return std::ranges::any_of(excluded_, [&](const MatcherPtr& matcher) {
            return matcher->has(candidate()) && matcher->matches();
        });
    }
    DocId find(DocId doc, DocId last, Score need) override {
        const std::vector<Child>& all = children();
        for (size_t agreed = 0; doc <= last;) {
            const DocId found = all[agreed].matcher->next(doc, agreed == 0 ? last : doc,
                                                          need_of(all[agreed], need));
            agreed = found == doc || agreed == 0 ? agreed + 1 : 0;
            doc = found;
            if (agreed == all.size() && doc <= last) {
                if (need == 0 || sum_ceilings(doc) >= need) {
                    break;
                }
                ++doc;
                agreed = 0;
            }
        }
        return doc;
    }

    std::vector<MatcherPtr> excluded_;
};

// Implements MaxScore. The children are sorted by their bounds, and the strongest is asked first.
// A document before that child's next candidate must reach `need` from the other children alone.
// The weakest children cannot do that, and are asked only about the documents that others find.
class AnyMatcher : public SumMatcher {
public:
    AnyMatcher(std::vector<MatcherPtr> alternatives, uint64_t cost, size_t least)
        : SumMatcher(std::move(alternatives), cost), least_(least) {}

    Window window(DocId from, DocId /*reach*/) override {
        const Window sum = sum_windows(from, children().size() - 1);
        std::ranges::sort(children(), {}, &Child::bound);
        return sum;
    }

    bool matches() override {
        size_t found = 0;
        return std::ranges::any_of(children(), [&](const Child& child) {
            return child.matcher->is_on(candidate()) && child.matcher->matches() &&
                   ++found == least_;
        });
    }

    Score score() override {
        Score sum = 0;
        size_t found = 0;
        for (const Child& child : children()) {
            const Score score = child.matcher->is_on(candidate()) ? child.matcher->score() : 0;
            sum += score;
            found += score > 0 ? 1 : 0;
        }
        return found < least_ ? 0 : sum;
    }

private:
    DocId find(DocId from, DocId last, Score need) override {
        if (need == 0) {
            DocId doc = no_doc;
            for (const Child& child : children()) {
                doc = std::min(doc, child.matcher->next(from, last, 0));
            }
            return doc;
        }
        while (true) {
            const DocId doc = propose(from, last, need);
            from = doc > last ? doc : first_with_all_needed(doc, last, need);
            if (from > last || (from == doc && can_reach(doc, need))) {
                return from;
            }
            from = std::max(from, doc + 1);
        }
    }

    // A child is needed if the others together cannot reach `need`. Most documents lack one of the
    // needed children, and are passed over here without being scored.
    DocId first_with_all_needed(DocId doc, DocId last, Score need) {
        const std::vector<Child>& all = children();
        for (auto child = all.rbegin();
             child != all.rend() && need_of(*child, need) > 0 && doc <= last;) {
            const DocId found = child->matcher->skip_to(doc);
            child = found == doc || child == all.rbegin() ? child + 1 : all.rbegin();
            doc = found;
        }
        return std::min(doc, last + 1);
    }

    DocId propose(DocId from, DocId last, Score need) {
        const std::vector<Child>& all = children();
        DocId doc = last + 1;
        Score rest = total_bound();
        for (auto child = all.rbegin(); rest >= need && doc > from; ++child) {
            rest -= child->bound;
            doc = std::min(doc, child->matcher->next(from, doc - 1, need - std::min(need, rest)));
        }
        return doc;
    }

    bool can_reach(DocId doc, Score need) {
        const std::vector<Child>& all = children();
        Score best = total_bound();
        for (auto child = all.rbegin(); child != all.rend() && best >= need; ++child) {
            best -= child->bound;
            best += child->matcher->has(doc) ? child->matcher->ceiling() : 0;
        }
        return best >= need;
    }

    size_t least_;
};

// The first child is required, and the others are bonuses.
class BonusMatcher : public SumMatcher {
public:
    BonusMatcher(std::vector<MatcherPtr> matchers, uint64_t cost)
        : SumMatcher(std::move(matchers), cost) {}

    Window window(DocId from, DocId /*reach*/) override { return sum_windows(from); }
    bool matches() override { return required().matches(); }

    Score ceiling() override {
        Score sum = 0;
        for (const Child& child : children()) {
            sum += child.matcher->has(candidate()) ? child.matcher->ceiling() : 0;
        }
        return sum;
    }

    // Scoring a bonus reads positions, so bonuses are skipped once the sum cannot reach need_.
    Score score() override {
        Score sum = required().score();
        Score to_come = sum == 0 ? 0 : ceiling() - required().ceiling();
        for (const Child& bonus : bonuses()) {
            if (to_come > 0 && sum + to_come >= need_ && bonus.matcher->is_on(candidate())) {
                to_come -= bonus.matcher->ceiling();
                sum += bonus.matcher->score();
            }
        }
        return sum;
    }

private:
    Matcher& required() { return *children().front().matcher; }
    std::span<const Child> bonuses() { return std::span(children()).subspan(1); }

    DocId find(DocId doc, DocId last, Score need) override {
        need_ = need;
        const Score own_need = need_of(children().front(), need);
        doc = required().next(doc, last, own_need);
        while (doc <= last && need > 0 && !can_reach(doc)) {
            doc = doc == last ? last + 1 : required().next(doc + 1, last, own_need);
        }
        return doc;
    }

    bool can_reach(DocId doc) {
        Score best = required().ceiling() + total_bound() - children().front().bound;
        for (const Child& bonus : bonuses()) {
            if (best < need_) {
                break;
            }
            best -= bonus.bound;
            best += bonus.matcher->has(doc) ? bonus.matcher->ceiling() : 0;
        }
        return best >= need_;
    }

    Score need_ = 0;
};

class BestMatcher : public Matcher {
public:
    BestMatcher(std::vector<MatcherPtr> alternatives, uint64_t cost) : Matcher(cost) {
        for (MatcherPtr& matcher : alternatives) {
            children_.push_back({std::move(matcher)});
        }
    }

    Window window(DocId from, DocId reach) override {
        Window best{last_doc, 0};
        for (Child& child : children_) {
            const Window window = child.matcher->window(from, reach);
            child.bound = window.bound;
            best = {std::min(best.last, window.last), std::max(best.bound, window.bound)};
        }
        return best;
    }

    DocId skip_to(DocId from) override {
        DocId doc = no_doc;
        for (const Child& child : children_) {
            doc = std::min(doc, child.matcher->skip_to(from));
        }
        return doc;
    }

    Score ceiling() override { return highest(&Matcher::ceiling); }
    Score score() override { return highest(&Matcher::score); }
    bool matches() override { return highest(&Matcher::matches); }

private:
    template <class Value>
    Value highest(Value (Matcher::*measure)()) {
        Value best{};
        for (const Child& child : children_) {
            if (child.matcher->is_on(candidate())) {
                best = std::max(best, std::invoke(measure, child.matcher));
            }
        }
        return best;
    }

    DocId find(DocId from, DocId last, Score need) override {
        DocId doc = no_doc;
        for (const Child& child : children_) {
            doc = std::min(doc,
                           child.bound < need ? last + 1 : child.matcher->next(from, last, need));
        }
        return doc;
    }

    std::vector<Child> children_;
};

template <class Union, class... Arguments>
MatcherPtr match_union(std::vector<MatcherPtr> alternatives, Arguments... arguments) {
    if (alternatives.size() <= 1) {
        return alternatives.empty() ? nullptr : std::move(alternatives.front());
    }
    uint64_t cost = 0;
    for (const MatcherPtr& matcher : alternatives) {
        cost += matcher->cost();
    }
    return std::make_unique<Union>(std::move(alternatives), cost, arguments...);
}

}  // namespace

MatcherPtr match_all(std::vector<MatcherPtr> required, std::vector<MatcherPtr> excluded) {
    if (required.size() == 1 && excluded.empty()) {
        return std::move(required.front());
    }
    std::ranges::sort(required, {}, &Matcher::cost);
    const uint64_t cost = required.front()->cost();
    return std::make_unique<AllMatcher>(std::move(required), std::move(excluded), cost);
}

MatcherPtr match_any(std::vector<MatcherPtr> alternatives, size_t least) {
    std::ranges::sort(alternatives, std::greater(), &Matcher::cost);
    return alternatives.size() < least ? nullptr
                                       : match_union<AnyMatcher>(std::move(alternatives), least);
}

MatcherPtr match_best(std::vector<MatcherPtr> alternatives) {
    return match_union<BestMatcher>(std::move(alternatives));
}

MatcherPtr match_with(MatcherPtr required, std::vector<MatcherPtr> bonuses) {
    if (bonuses.empty()) {
        return required;
    }
    const uint64_t cost = required->cost();
    bonuses.insert(bonuses.begin(), std::move(required));
    return std::make_unique<BonusMatcher>(std::move(bonuses), cost);
}

}  // namespace ds
