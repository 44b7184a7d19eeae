// A matcher finds the documents of one segment that match one node of a query.
//
// Ranking asks for a window, and then only for those documents in it that can reach the score it
// needs. A matcher may pass over any other, so the score of a document below the need may come out
// too low. No score at or above the need does.
#pragma once

#include <memory>
#include <vector>

#include "index/format/bm25.hpp"

namespace ds {

constexpr DocId last_doc = no_doc - 1;

struct Window {
    DocId last;
    Score bound;  // no document from the window's start to `last` scores more
};

class Matcher {
public:
    explicit Matcher(uint64_t cost) : cost_(cost) {}
    Matcher(const Matcher&) = delete;
    Matcher& operator=(const Matcher&) = delete;
    virtual ~Matcher() = default;

    // `from` never falls from one call to the next, here and in next().
    virtual Window window(DocId from) = 0;

    // The first candidate from `from` to `last`. A result above `last` only tells that there is
    // none before it. With a need above 0, the range lies in the latest window.
    DocId next(DocId from, DocId last, Score need) {
        if (at_ < from || (!is_candidate_ && at_ <= last)) {
            at_ = find(std::max(from, at_), last, need);
            is_candidate_ = at_ <= last;
        }
        return at_;
    }

    bool is_on(DocId doc) const { return is_candidate_ && at_ == doc; }

    // The most that the candidate can score. This reads no positions.
    virtual Score ceiling() = 0;

    // 0 if the candidate does not match after all.
    virtual Score score() = 0;

    // The same test, without the work for the score.
    virtual bool matches() { return score() > 0; }

    // Whether the document is a candidate, whatever it may score.
    bool has(DocId doc) { return next(doc, doc, 0) == doc; }
    Score score_at(DocId doc) { return has(doc) ? score() : 0; }

    // About how many candidates there are.
    uint64_t cost() const { return cost_; }

protected:
    virtual DocId find(DocId from, DocId last, Score need) = 0;
    DocId candidate() const { return at_; }

private:
    uint64_t cost_;
    DocId at_ = 0;
    bool is_candidate_ = false;
};

using MatcherPtr = std::unique_ptr<Matcher>;

// `required` is not empty.
MatcherPtr match_all(std::vector<MatcherPtr> required, std::vector<MatcherPtr> excluded);

// The first adds up the scores of those that match, and the second takes the highest.
// Both give null for none.
MatcherPtr match_any(std::vector<MatcherPtr> alternatives);
MatcherPtr match_best(std::vector<MatcherPtr> alternatives);

// Bonuses add to the score of a match, and make none.
MatcherPtr match_with(MatcherPtr required, std::vector<MatcherPtr> bonuses);

}  // namespace ds
