// Provides the base for the matchers of words, phrases and prefixes, which all compute their score
// from one frequency.
#pragma once

#include "index/match/matcher.hpp"
#include "index/match/weighted_postings.hpp"

namespace ds {

// The facts from which a candidate's score was computed.
struct Evidence {
    std::vector<SectionCount> counts;
    double share = 1;  // below 1 for other forms of the words, or other punctuation between them
};

class LeafMatcher : public Matcher {
public:
    Score ceiling() override { return saturation_.score(frequency_); }
    virtual Evidence evidence() = 0;

    // No score is higher than this.
    Score limit() const { return saturation_.limit(); }

    // body_bound() reads no positions, and may give too much. body_use() is exact, and gives the
    // positions in the body too. A matcher without positions counts everything as elsewhere.
    virtual BodyUse body_bound(SectionId /*body*/) { return {frequency_}; }
    virtual BodyUse body_use(SectionId body, std::vector<Position>& /*positions*/) {
        return body_bound(body);
    }

    // Returns the score that the candidate would have with this many occurrences in its body.
    Score score_with(const BodyUse& use, uint32_t count, Frequency occurrence) const {
        return share_of(score_of(use.elsewhere + count * occurrence), use.share);
    }

protected:
    LeafMatcher(uint64_t cost, double idf) : Matcher(cost), saturation_(idf) {}

    Score score_of(Frequency frequency) const { return saturation_.score(frequency); }

    // Returns the given share of a score. Rounds up, so that a match never scores 0.
    static Score share_of(Score score, double share) {
        return score - static_cast<Score>(static_cast<double>(score) * (1 - share));
    }

    // Returns the frequency below which a document cannot reach `need`.
    Frequency least_frequency(Score need) {
        if (need != need_ && need != 0) {
            need_ = need;
            least_ = saturation_.least_for(need);
        }
        return need == 0 ? 1 : least_;
    }

    // Records an upper bound on the frequency of the next candidate.
    void set_frequency(Frequency frequency) { frequency_ = frequency; }

private:
    Saturation saturation_;
    Score need_ = 0;
    Frequency least_ = 1;
    Frequency frequency_ = 0;
};

using LeafPtr = std::unique_ptr<LeafMatcher>;

}  // namespace ds
