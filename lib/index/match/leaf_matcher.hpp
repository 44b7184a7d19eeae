// Provides the base for the matchers of words, phrases and prefixes, which all compute their score
// from one frequency.
#pragma once

#include "index/match/matcher.hpp"
#include "index/match/weighting.hpp"

namespace ds {

// The facts from which a candidate's score was computed.
struct Evidence {
    std::vector<SectionCount> counts;
    double share = 1;  // below 1 for other forms of the words, or other punctuation between them
};

// How a candidate's occurrences are divided between its body and its other sections.
struct BodyUse {
    Frequency elsewhere;
    uint32_t count = 0;  // in the body
    double share = 1;    // as in Evidence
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

    void set_need(Score need) {
        if (need != need_) {
            need_ = need;
            least_ = saturation_.least_for(need);
        }
    }

    // Records `frequency` as the upper bound for the current document. Returns true if that
    // frequency may reach the score given to set_need().
    bool suffices(Frequency frequency) {
        frequency_ = frequency;
        return frequency >= least_;
    }

private:
    Saturation saturation_;
    Score need_ = 0;
    Frequency least_ = 1;
    Frequency frequency_ = 0;
};

using LeafPtr = std::unique_ptr<LeafMatcher>;

// The dictionary entries of one query word in one segment.
struct WordTerms {
    TermInfo stem;
    std::optional<TermInfo> form;  // absent if the word is its own stem
};

// A word's postings with the frequencies and bounds that the query's weighting gives them.
class WeightedPostings {
public:
    struct Bound {
        DocId last;
        Frequency frequency;
    };

    WeightedPostings(SegmentWeighting& weighting, const WordTerms& terms)
        : cursor_(weighting.segment().postings(terms.stem)),
          weighting_(&weighting),
          form_(terms.form) {
        if (cursor_.has_skip_table()) {
            factor_ = weighting.bound_factor(cursor_.section_mask());
            return;
        }
        for (PostingsCursor scan = cursor_; scan.doc() != no_doc; scan.next()) {
            bound_ = {scan.doc(), std::max(bound_.frequency, weighting.frequency(scan))};
        }
    }

    PostingsCursor& cursor() { return cursor_; }
    Frequency frequency() { return weighting_->frequency(cursor_); }

    BodyUse body_use(SectionId body) {
        BodyUse use{0};
        for (const SectionCount& entry : cursor_.counts()) {
            if (entry.section == body) {
                use.count = entry.count;
            } else {
                use.elsewhere += weighting_->frequency(entry, cursor_.doc());
            }
        }
        return use;
    }

    // The current document must have the word in this section.
    void read_positions(SectionId section, std::vector<Position>& out) {
        const auto counts = cursor_.counts();
        const auto entry = std::ranges::lower_bound(counts, section, {}, &SectionCount::section);
        decode_positions(
            checked_at(cursor_.positions(), static_cast<size_t>(entry - counts.begin())), out);
    }

    // Returns true if the current document has the word as it was typed, not only another form.
    bool is_exact() {
        if (!form_) {
            return cursor_.plain();
        }
        if (!form_cursor_) {
            form_cursor_ = std::make_unique<PostingsCursor>(weighting_->segment().postings(*form_));
        }
        return form_cursor_->advance(cursor_.doc()) == cursor_.doc();
    }

    Bound bound(DocId from) {
        if (from <= bound_.last && bound_.frequency != 0) {
            return bound_;
        }
        const size_t block = cursor_.block_for(from);
        if (block == cursor_.block_count()) {
            return {last_doc, 0};
        }
        const SkipEntry entry = cursor_.skip_entry(block);
        return bound_ = {entry.last,
                         static_cast<Frequency>(entry.bound * factor_) + weighting_->rounding()};
    }

private:
    PostingsCursor cursor_;
    SegmentWeighting* weighting_;
    std::optional<TermInfo> form_;
    std::unique_ptr<PostingsCursor> form_cursor_;
    double factor_ = 0;
    Bound bound_{0, 0};
};

}  // namespace ds
