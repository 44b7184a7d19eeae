#include "index/match/word_matchers.hpp"

#include <algorithm>

#include "base/deadline.hpp"

namespace ds {
namespace {

class WordMatcher : public LeafMatcher {
public:
    WordMatcher(SegmentWeighting& weighting, const WordTerms& terms, double idf)
        : LeafMatcher(terms.stem.docs, idf), postings_(weighting, terms) {}

    Window window(DocId from) override {
        const auto bound = postings_.bound(from);
        return {bound.last, score_of(bound.frequency)};
    }

    bool matches() override { return true; }
    Score score() override { return share_of(ceiling(), share()); }

    Evidence evidence() override {
        const auto counts = postings_.cursor().counts();
        return {{counts.begin(), counts.end()}, share()};
    }

private:
    double share() { return postings_.is_exact() ? 1 : other_form_share; }

    DocId find(DocId from, DocId last, Score need) override {
        set_need(need);
        DocId doc = postings_.cursor().advance(from);
        while (doc <= last && !suffices(postings_.frequency())) {
            // Do not move the cursor past `last`, because the next block may not be worth decoding.
            doc = doc == last ? last + 1 : postings_.cursor().next();
        }
        return doc;
    }

    WeightedPostings postings_;
};

class GatheredMatcher : public LeafMatcher {
public:
    GatheredMatcher(std::span<const DocFrequency> docs, double idf)
        : LeafMatcher(docs.size(), idf), rest_(docs) {
        for (const DocFrequency& entry : docs) {
            highest_ = std::max(highest_, entry.frequency);
        }
    }

    Window window(DocId /*from*/) override { return {last_doc, score_of(highest_)}; }
    Score score() override { return ceiling(); }
    Evidence evidence() override { return {}; }

private:
    DocId find(DocId from, DocId last, Score need) override {
        count_work(1);
        set_need(need);
        for (; !rest_.empty(); rest_ = rest_.subspan(1)) {
            const DocFrequency& next = rest_.front();
            if (next.doc >= from && (next.doc > last || suffices(next.frequency))) {
                return next.doc;
            }
        }
        return no_doc;
    }

    std::span<const DocFrequency> rest_;
    Frequency highest_ = 0;
};

}  // namespace

LeafPtr match_word(SegmentWeighting& weighting, const WordTerms& terms, double idf) {
    return std::make_unique<WordMatcher>(weighting, terms, idf);
}

LeafPtr match_gathered(std::span<const DocFrequency> docs, double idf) {
    return std::make_unique<GatheredMatcher>(docs, idf);
}

}  // namespace ds
