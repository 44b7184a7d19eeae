// Gives a word's postings the frequencies and bounds that the query's weighting implies.
#pragma once

#include <memory>
#include <optional>

#include "index/match/matcher.hpp"
#include "index/match/weighting.hpp"

namespace ds {

// How a candidate's occurrences are divided between its body and its other sections.
struct BodyUse {
    Frequency elsewhere;
    uint32_t count = 0;  // in the body
    double share = 1;    // as in Evidence
};

// The dictionary entries of one query word in one segment.
struct WordTerms {
    TermInfo stem;
    std::optional<TermInfo> form;  // absent if the word is its own stem
};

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

    // Returns the highest frequency from `from` to the end of the block that holds `reach`.
    Bound bound(DocId from, DocId reach) {
        if (from <= bound_.last && bound_.frequency != 0) {
            return bound_;
        }
        bound_block_ = cursor_.block_for(from, bound_block_);
        if (bound_block_ == cursor_.block_count()) {
            return {last_doc, 0};
        }
        SkipEntry entry = cursor_.skip_entry(bound_block_);
        while (entry.last < reach && bound_block_ + 1 < cursor_.block_count()) {
            const SkipEntry next = cursor_.skip_entry(++bound_block_);
            entry = {.last = next.last, .bound = std::max(entry.bound, next.bound)};
        }
        return bound_ = {std::min(entry.last, last_doc), frequency_within(entry)};
    }

    struct Found {
        DocId doc;
        Frequency frequency = 0;
    };

    // Moves to the first document from `from` to `last` that has at least this frequency. If there
    // is none, the result is a document after `last`, as in Matcher::next().
    Found first_reaching(DocId from, DocId last, Frequency least) {
        for (DocId doc = from;; ++doc) {
            doc = doc > cursor_.last_in_block() && least > 1 ? after_weak_blocks(doc, last, least)
                                                             : doc;
            if (doc > last || cursor_.advance(doc) > last) {
                return {std::max(doc, cursor_.doc())};
            }
            doc = weighting_->pass_weak(cursor_, last, least);
            if (const Frequency own = frequency(); own >= least || doc > last) {
                return {doc, own};
            }
        }
    }

private:
    Frequency frequency_within(const SkipEntry& entry) const {
        return static_cast<Frequency>(entry.bound * factor_) + weighting_->rounding();
    }

    // Skips blocks without decoding them. Beyond `last` a lower frequency may do.
    DocId after_weak_blocks(DocId doc, DocId last, Frequency least) const {
        for (size_t block = cursor_.block_for(doc); doc <= last && block < cursor_.block_count();
             ++block) {
            const SkipEntry entry = cursor_.skip_entry(block);
            if (frequency_within(entry) >= least) {
                break;
            }
            doc = std::max(doc, std::min(entry.last, last) + 1);
        }
        return doc;
    }

    PostingsCursor cursor_;
    SegmentWeighting* weighting_;
    std::optional<TermInfo> form_;
    std::unique_ptr<PostingsCursor> form_cursor_;
    double factor_ = 0;
    Bound bound_{0, 0};
    size_t bound_block_ = 0;  // the last one that `bound_` covers
};

}  // namespace ds
