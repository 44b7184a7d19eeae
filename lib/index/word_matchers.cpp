#include "index/word_matchers.hpp"

#include <algorithm>

namespace ds {
namespace {

// A term's postings with the frequencies and bounds that the query's weighting gives them.
class WeightedPostings {
public:
    struct Bound {
        DocId last;
        Frequency frequency;
    };

    WeightedPostings(const Segment& segment, SegmentWeighting& weighting, const TermInfo& term)
        : cursor_(segment.postings(term)), weighting_(&weighting) {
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
    double factor_ = 0;
    Bound bound_{0, 0};
};

// A matcher whose score comes from one frequency.
class LeafMatcher : public Matcher {
public:
    Score ceiling() override { return saturation_.score(frequency_); }

protected:
    LeafMatcher(uint64_t cost, double idf) : Matcher(cost), saturation_(idf) {}

    Score score_of(Frequency frequency) const { return saturation_.score(frequency); }

    void set_need(Score need) {
        if (need != need_) {
            need_ = need;
            least_ = saturation_.least_for(need);
        }
    }

    // Takes this as the most that the current document can have, and tells if it is enough.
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

class WordMatcher : public LeafMatcher {
public:
    WordMatcher(const Segment& segment, SegmentWeighting& weighting, const TermInfo& stem,
                const std::optional<TermInfo>& form, double idf)
        : LeafMatcher(stem.docs, idf), stem_(segment, weighting, stem) {
        if (form) {
            form_ = segment.postings(*form);
        }
    }

    Window window(DocId from) override {
        const auto bound = stem_.bound(from);
        return {bound.last, score_of(bound.frequency)};
    }

    Score score() override {
        const bool exact =
            form_ ? form_->advance(candidate()) == candidate() : stem_.cursor().plain();
        const Score full = ceiling();
        return exact
                   ? full
                   : full - static_cast<Score>(static_cast<double>(full) * (1 - other_form_share));
    }

private:
    DocId find(DocId from, DocId last, Score need) override {
        set_need(need);
        DocId doc = stem_.cursor().advance(from);
        while (doc <= last && !suffices(stem_.frequency())) {
            // The next block may turn out not to be worth decoding.
            doc = doc == last ? last + 1 : stem_.cursor().next();
        }
        return doc;
    }

    WeightedPostings stem_;
    std::optional<PostingsCursor> form_;
};

// A phrase occurs at most as often as its rarest word, which bounds it without any positions.
class PhraseMatcher : public LeafMatcher {
public:
    PhraseMatcher(const Segment& segment, SegmentWeighting& weighting,
                  std::span<const TermInfo> stems, double idf)
        : LeafMatcher(std::ranges::min(stems, {}, &TermInfo::docs).docs, idf),
          weighting_(weighting) {
        words_.reserve(stems.size());
        for (const TermInfo& stem : stems) {
            words_.push_back({{segment, weighting, stem}, static_cast<uint32_t>(words_.size())});
        }
        std::ranges::sort(words_, {}, [&](const Word& word) { return stems[word.offset].docs; });
    }

    Window window(DocId from) override {
        WeightedPostings::Bound least{last_doc, std::numeric_limits<Frequency>::max()};
        for (Word& word : words_) {
            const auto bound = word.postings.bound(from);
            least = {std::min(least.last, bound.last), std::min(least.frequency, bound.frequency)};
        }
        return {least.last, score_of(least.frequency)};
    }

    Score score() override {
        Frequency frequency = 0;
        for (const SectionCount& entry : words_.front().postings.cursor().counts()) {
            if (const uint32_t count = count_in(entry.section); count > 0) {
                frequency += weighting_.frequency({entry.section, count}, candidate());
            }
        }
        return score_of(frequency);
    }

private:
    struct Word {
        WeightedPostings postings;
        uint32_t offset;
    };

    DocId find(DocId doc, DocId last, Score need) override {
        set_need(need);
        Frequency least = 0;
        for (size_t agreed = 0; doc <= last && agreed < words_.size();) {
            WeightedPostings& postings = words_[agreed].postings;
            const DocId found = postings.cursor().advance(doc);
            if (found > last || (found != doc && agreed > 0)) {
                doc = found;
                agreed = 0;
                continue;
            }
            least = agreed == 0 ? postings.frequency() : std::min(least, postings.frequency());
            agreed = suffices(least) ? agreed + 1 : 0;
            doc = agreed == 0 ? found + 1 : found;
        }
        return doc;
    }

    uint32_t count_in(SectionId section) {
        for (Word& word : words_) {
            PostingsCursor& cursor = word.postings.cursor();
            const auto counts = cursor.counts();
            const auto entry = std::ranges::find(counts, section, &SectionCount::section);
            if (entry == counts.end()) {
                return 0;
            }
            const bool first = &word == &words_.front();
            decode_positions(cursor.positions()[static_cast<size_t>(entry - counts.begin())],
                             first ? anchors_ : positions_);
            if (!first && !keep_anchors_with(word.offset)) {
                return 0;
            }
        }
        return static_cast<uint32_t>(anchors_.size());
    }

    // Keeps those positions of the rarest word from which another word is at its right distance.
    bool keep_anchors_with(uint32_t offset) {
        const int64_t distance = int64_t{offset} - words_.front().offset;
        auto position = positions_.begin();
        size_t kept = 0;
        for (const uint32_t anchor : anchors_) {
            while (position != positions_.end() && *position < anchor + distance) {
                ++position;
            }
            if (position != positions_.end() && *position == anchor + distance) {
                anchors_[kept++] = anchor;
            }
        }
        anchors_.resize(kept);
        return kept > 0;
    }

    SegmentWeighting& weighting_;
    std::vector<Word> words_;  // the rarest first
    std::vector<uint32_t> anchors_;
    std::vector<uint32_t> positions_;
};

class GatheredMatcher : public LeafMatcher {
public:
    GatheredMatcher(std::vector<DocFrequency> docs, double idf)
        : LeafMatcher(docs.size(), idf), docs_(std::move(docs)) {
        for (const DocFrequency& entry : docs_) {
            highest_ = std::max(highest_, entry.frequency);
        }
        docs_.push_back({no_doc, 0});
    }

    Window window(DocId /*from*/) override { return {last_doc, score_of(highest_)}; }
    Score score() override { return ceiling(); }

private:
    DocId find(DocId from, DocId last, Score need) override {
        set_need(need);
        while (docs_[at_].doc < from ||
               (docs_[at_].doc <= last && !suffices(docs_[at_].frequency))) {
            ++at_;
        }
        return docs_[at_].doc;
    }

    std::vector<DocFrequency> docs_;
    Frequency highest_ = 0;
    size_t at_ = 0;
};

}  // namespace

MatcherPtr match_word(const Segment& segment, SegmentWeighting& weighting, const TermInfo& stem,
                      const std::optional<TermInfo>& form, double idf) {
    return std::make_unique<WordMatcher>(segment, weighting, stem, form, idf);
}

MatcherPtr match_phrase(const Segment& segment, SegmentWeighting& weighting,
                        std::span<const TermInfo> stems, double idf) {
    return std::make_unique<PhraseMatcher>(segment, weighting, stems, idf);
}

std::vector<DocFrequency> gather_prefix(const LiveSegment& live, SegmentWeighting& weighting,
                                        std::string_view prefix) {
    const Segment& segment = live.segment();
    std::vector<Frequency> frequencies;

    // A word is either a form or its own stem.
    for (const std::string& start : {form_term(prefix), std::string(prefix)}) {
        for (TermCursor terms = segment.terms(start);
             !terms.done() && terms.term().starts_with(start); terms.next()) {
            frequencies.resize(segment.doc_count());
            for (PostingsCursor cursor = segment.postings(terms.info()); cursor.doc() != no_doc;
                 cursor.next()) {
                if (is_form_term(start) || cursor.plain()) {
                    frequencies[cursor.doc()] += weighting.frequency(cursor);
                }
            }
        }
    }

    std::vector<DocFrequency> docs;
    for (DocId doc = 0; doc < frequencies.size(); ++doc) {
        if (frequencies[doc] > 0 && live.is_live(doc)) {
            docs.push_back({doc, frequencies[doc]});
        }
    }
    return docs;
}

MatcherPtr match_gathered(std::vector<DocFrequency> docs, double idf) {
    return std::make_unique<GatheredMatcher>(std::move(docs), idf);
}

}  // namespace ds
