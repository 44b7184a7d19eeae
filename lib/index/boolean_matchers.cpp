#include <algorithm>

#include "index/matcher.hpp"

namespace ds {
namespace {

struct Child {
    MatcherPtr matcher;
    Score bound = 0;  // in the latest window
};

// What AND and OR share: their score is the sum of their children's.
class SumMatcher : public Matcher {
protected:
    SumMatcher(std::vector<MatcherPtr> matchers, uint64_t cost) : Matcher(cost) {
        for (MatcherPtr& matcher : matchers) {
            children_.push_back({std::move(matcher)});
        }
    }

    Window sum_windows(DocId from) {
        Window sum{last_doc, 0};
        for (Child& child : children_) {
            const Window window = child.matcher->window(from);
            child.bound = window.bound;
            sum = {std::min(sum.last, window.last), sum.bound + window.bound};
        }
        total_bound_ = sum.bound;
        return sum;
    }

    // What a child must score even if all the others score their best.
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

public:
    Score ceiling() override { return sum_ceilings(candidate()); }

private:
    std::vector<Child> children_;
    Score total_bound_ = 0;
};

class AllMatcher : public SumMatcher {
public:
    // The cheapest child comes first and leads.
    AllMatcher(std::vector<MatcherPtr> required, std::vector<MatcherPtr> excluded, uint64_t cost)
        : SumMatcher(std::move(required), cost), excluded_(std::move(excluded)) {}

    Window window(DocId from) override { return sum_windows(from); }

    Score score() override {
        const DocId doc = candidate();
        Score sum = 0;
        for (const Child& child : children()) {
            const Score score = child.matcher->score();
            if (score == 0) {
                return 0;
            }
            sum += score;
        }
        const bool is_excluded = std::ranges::any_of(excluded_, [&](const MatcherPtr& matcher) {
            return matcher->next(doc, doc, 0) == doc && matcher->score() > 0;
        });
        return is_excluded ? 0 : sum;
    }

private:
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

// MaxScore: the children whose bounds together fall short of the need cannot make a candidate by
// themselves, so they are asked only about the documents that the others find.
class AnyMatcher : public SumMatcher {
public:
    AnyMatcher(std::vector<MatcherPtr> alternatives, uint64_t cost)
        : SumMatcher(std::move(alternatives), cost) {}

    Window window(DocId from) override {
        const Window sum = sum_windows(from);
        std::ranges::sort(children(), {}, &Child::bound);
        return sum;
    }

    Score score() override {
        Score sum = 0;
        for (const Child& child : children()) {
            sum += child.matcher->is_on(candidate()) ? child.matcher->score() : 0;
        }
        return sum;
    }

private:
    DocId find(DocId from, DocId last, Score need) override {
        const std::vector<Child>& all = children();
        size_t weak = 0;
        Score weak_bound = 0;
        while (weak < all.size() && weak_bound + all[weak].bound < need) {
            weak_bound += all[weak++].bound;
        }

        while (from <= last) {
            DocId doc = weak > 0 ? last + 1 : no_doc;
            for (size_t i = weak; i < all.size(); ++i) {
                doc = std::min(doc, all[i].matcher->next(from, last, need_of(all[i], need)));
            }
            if (doc > last || need == 0 || can_reach(doc, need, weak, weak_bound)) {
                return doc;
            }
            from = doc + 1;
        }
        return from;
    }

    bool can_reach(DocId doc, Score need, size_t weak, Score weak_bound) {
        const std::vector<Child>& all = children();
        Score best = weak_bound;
        for (size_t i = weak; i < all.size(); ++i) {
            best += all[i].matcher->is_on(doc) ? all[i].matcher->ceiling() : 0;
        }
        while (weak > 0 && best >= need) {
            const Child& child = all[--weak];
            best -= child.bound;
            best += child.matcher->next(doc, doc, 0) == doc ? child.matcher->ceiling() : 0;
        }
        return best >= need;
    }
};

class EveryMatcher : public Matcher {
public:
    explicit EveryMatcher(DocId doc_count) : Matcher(doc_count) {}

    Window window(DocId /*from*/) override { return {last_doc, 1}; }
    Score ceiling() override { return 1; }
    Score score() override { return 1; }

private:
    DocId find(DocId from, DocId /*last*/, Score /*need*/) override {
        return from < cost() ? from : no_doc;
    }
};

}  // namespace

MatcherPtr match_all(std::vector<MatcherPtr> required, std::vector<MatcherPtr> excluded,
                     DocId doc_count) {
    if (required.empty()) {
        required.push_back(std::make_unique<EveryMatcher>(doc_count));
    }
    std::ranges::sort(required, {}, &Matcher::cost);
    const uint64_t cost = required.front()->cost();
    return std::make_unique<AllMatcher>(std::move(required), std::move(excluded), cost);
}

MatcherPtr match_any(std::vector<MatcherPtr> alternatives) {
    std::erase_if(alternatives, [](const MatcherPtr& matcher) { return matcher->cost() == 0; });
    uint64_t cost = 0;
    for (const MatcherPtr& matcher : alternatives) {
        cost += matcher->cost();
    }
    return std::make_unique<AnyMatcher>(std::move(alternatives), cost);
}

}  // namespace ds
