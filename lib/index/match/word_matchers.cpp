#include "index/match/word_matchers.hpp"

#include <algorithm>
#include <optional>

#include "base/deadline.hpp"

namespace ds {
namespace {

class WordMatcher : public LeafMatcher {
public:
    WordMatcher(SegmentWeighting& weighting, const WordTerms& terms, double idf)
        : LeafMatcher(terms.stem.docs, idf), postings_(weighting, terms) {}

    Window window(DocId from, DocId reach) override {
        if (!window_ || from > window_->last) {
            const auto bound = postings_.bound(from, reach);
            window_ = {bound.last, score_of(bound.frequency)};
        }
        return *window_;
    }

    DocId skip_to(DocId from) override { return postings_.cursor().advance(from); }

    bool matches() override { return true; }
    Score score() override { return share_of(ceiling(), share()); }

    Evidence evidence() override {
        const auto counts = postings_.cursor().counts();
        return {{counts.begin(), counts.end()}, share()};
    }

    BodyUse body_bound(SectionId body) override { return postings_.body_use(body); }

    BodyUse body_use(SectionId body, std::vector<Position>& positions) override {
        BodyUse use = postings_.body_use(body);
        if (use.count > 0) {
            postings_.read_positions(body, positions);
        }
        return {use.elsewhere, std::min(use.count, static_cast<uint32_t>(positions.size())),
                share()};
    }

private:
    double share() { return postings_.is_exact() ? 1 : other_form_share; }

    DocId find(DocId from, DocId last, Score need) override {
        const Frequency enough = least_frequency(need);
        const auto [doc, frequency] = postings_.first_reaching(from, last, enough);
        set_frequency(frequency);
        return doc;
    }

    WeightedPostings postings_;
    std::optional<Window> window_;
};

class GatheredMatcher : public LeafMatcher {
public:
    GatheredMatcher(std::span<const DocFrequency> docs, double idf)
        : LeafMatcher(docs.size(), idf), rest_(docs) {
        for (const DocFrequency& entry : docs) {
            highest_ = std::max(highest_, entry.frequency);
        }
    }

    Window window(DocId /*from*/, DocId /*reach*/) override {
        return {last_doc, score_of(highest_)};
    }
    Score score() override { return ceiling(); }
    Evidence evidence() override { return {}; }

private:
    DocId find(DocId from, DocId last, Score need) override {
        count_work(1);
        const Frequency enough = least_frequency(need);
        for (; !rest_.empty(); rest_ = rest_.subspan(1)) {
            const DocFrequency& next = rest_.front();
            if (next.doc >= from && (next.doc > last || next.frequency >= enough)) {
                set_frequency(next.frequency);
                return next.doc;
            }
        }
        return no_doc;
    }

    std::span<const DocFrequency> rest_;
    Frequency highest_ = 0;
};

class PresenceMatcher : public LeafMatcher {
public:
    PresenceMatcher(const Segment& segment, const TermInfo& term, double points)
        : LeafMatcher(term.docs, points),
          cursor_(segment.postings(term)),
          score_(1 + static_cast<Score>(points * score_unit)) {}

    Window window(DocId from, DocId /*reach*/) override {
        const DocId next = cursor_.advance(from);
        return next > from ? Window{next - 1, 0} : Window{from, score_};
    }

    Score ceiling() override { return score_; }
    Score score() override { return score_; }
    Evidence evidence() override { return {}; }

private:
    DocId find(DocId from, DocId /*last*/, Score /*need*/) override {
        return cursor_.advance(from);
    }

    PostingsCursor cursor_;
    Score score_;
};

}  // namespace

LeafPtr match_presence(const Segment& segment, const TermInfo& term, double points) {
    return std::make_unique<PresenceMatcher>(segment, term, points);
}

LeafPtr match_word(SegmentWeighting& weighting, const WordTerms& terms, double idf) {
    return std::make_unique<WordMatcher>(weighting, terms, idf);
}

LeafPtr match_gathered(std::span<const DocFrequency> docs, double idf) {
    return std::make_unique<GatheredMatcher>(docs, idf);
}

}  // namespace ds
