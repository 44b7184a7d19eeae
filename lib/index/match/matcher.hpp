// A matcher finds the documents of one segment that match one node of a query.
//
// Ranking first asks for a window: a range of documents with an upper bound on their scores. It
// then asks only for the candidates in that window, which are the documents that may reach `need`,
// the lowest score that ranking can still use. A matcher may skip all other documents. A score
// below `need` may therefore come out too low, but a score at or above `need` is exact.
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

    // Returns the window that starts at `from`. Here and in next(), `from` must never decrease from
    // one call to the next. A matcher may extend the window up to `reach`, for a caller that gains
    // more from few windows than from tight bounds.
    virtual Window window(DocId from, DocId reach) = 0;

    // Returns the first candidate from `from` to `last`, inclusive. A result above `last` means
    // only that there is no candidate before that result. If `need` is above 0, the range must lie
    // within the latest window.
    DocId next(DocId from, DocId last, Score need) {
        if (at_ < from || (!is_candidate_ && at_ <= last)) {
            at_ = find(std::max(from, at_), last, need);
            is_candidate_ = at_ <= last;
        }
        return at_;
    }

    // Returns a document from `from` on, before which there is no candidate. This may be much
    // cheaper than next(). It ends the current candidate, unless that is the result.
    virtual DocId skip_to(DocId from) { return from; }

    bool is_on(DocId doc) const { return is_candidate_ && at_ == doc; }

    // Returns an upper bound on the current candidate's score, without reading positions.
    virtual Score ceiling() = 0;

    // Returns the current candidate's score, or 0 if the candidate does not match after all.
    virtual Score score() = 0;

    // Returns true if the current candidate matches. This may be cheaper than score().
    virtual bool matches() { return score() > 0; }

    // Advances to `doc` and returns true if it is a candidate, whatever its score.
    bool has(DocId doc) { return next(doc, doc, 0) == doc; }
    Score score_at(DocId doc) { return has(doc) ? score() : 0; }

    // Returns an estimate of the number of candidates.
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

// Matches the documents that match all of `required` and none of `excluded`. `required` must not be
// empty.
MatcherPtr match_all(std::vector<MatcherPtr> required, std::vector<MatcherPtr> excluded);

// match_any() adds up the scores of the alternatives that match, and match_best() takes the
// highest. Both return null if there are too few alternatives. With match_any(), at least `least`
// of them must match.
MatcherPtr match_any(std::vector<MatcherPtr> alternatives, size_t least = 1);
MatcherPtr match_best(std::vector<MatcherPtr> alternatives);

// Matches the same documents as `required`. A bonus that matches too only adds to the score.
MatcherPtr match_with(MatcherPtr required, std::vector<MatcherPtr> bonuses);

}  // namespace ds
