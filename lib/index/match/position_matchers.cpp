#include "index/match/position_matchers.hpp"

#include <algorithm>

#include "text/script.hpp"

namespace ds {
namespace {

// The share of its score that the query max_size keeps when it matches max_size_kb (continued),
// pool_max_size (inside) and "max size" (apart).
constexpr double continued_share = 0.85;
constexpr double inside_share = 0.75;
constexpr double apart_share = 0.6;

constexpr uint32_t farthest_near = 8;

// Returns the index of the section in `counts`, or counts.size() if the section is not there.
size_t place_of(SectionId section, std::span<const SectionCount> counts) {
    const auto entry = std::ranges::lower_bound(counts, section, {}, &SectionCount::section);
    return entry != counts.end() && entry->section == section
               ? static_cast<size_t>(entry - counts.begin())
               : counts.size();
}

// The base of the matchers for several words. Words occur together at most as often as the rarest
// of them occurs, which gives a bound on the score without reading positions.
class TogetherMatcher : public LeafMatcher {
public:
    Window window(DocId from, DocId /*reach*/) override {
        WeightedPostings::Bound least{last_doc, std::numeric_limits<Frequency>::max()};
        for (WeightedPostings& word : words_) {
            const auto bound = word.bound(from, from);
            least = {std::min(least.last, bound.last), std::min(least.frequency, bound.frequency)};
        }
        return {least.last, score_of(least.frequency)};
    }

protected:
    TogetherMatcher(SegmentWeighting& weighting, std::span<const WordTerms> terms, double idf)
        : LeafMatcher(std::ranges::min(terms, {}, docs_of).stem.docs, idf), weighting_(weighting) {
        words_.reserve(terms.size());
        for (const WordTerms& word : terms) {
            rarest_first_.push_back(&words_.emplace_back(weighting, word));
        }
        std::ranges::sort(rarest_first_, {},
                          [](WeightedPostings* word) { return word->cursor().size(); });
    }

    std::span<WeightedPostings> words() { return words_; }
    Frequency frequency(SectionCount entry) { return weighting_.frequency(entry, candidate()); }

    // Visits each section of the candidate that has a weight and contains all the words. The
    // visitor gets the section and the lowest of the words' counts in it.
    template <class Visit>
    void each_shared_section(Visit visit) {
        for (SectionCount least : rarest_first_.front()->cursor().counts()) {
            for (WeightedPostings& word : words_) {
                const auto counts = word.cursor().counts();
                const size_t place = place_of(least.section, counts);
                least.count =
                    place == counts.size() ? 0 : std::min(least.count, counts[place].count);
            }
            if (least.count > 0 && frequency(least) > 0) {
                visit(least);
            }
        }
    }

private:
    static uint32_t docs_of(const WordTerms& word) { return word.stem.docs; }

    DocId find(DocId doc, DocId last, Score need) override {
        const Frequency enough = least_frequency(need);
        while (doc <= last) {
            auto [lead, least] = rarest_first_.front()->first_reaching(doc, last, enough);
            doc = lead;
            for (size_t i = 1; doc == lead && doc <= last && i < words_.size(); ++i) {
                doc = rarest_first_[i]->cursor().advance(lead);
                least = doc == lead ? std::min(least, rarest_first_[i]->frequency()) : least;
                doc += doc == lead && least < enough ? 1 : 0;
            }
            if (doc == lead) {
                set_frequency(least);
                break;
            }
        }
        return doc;
    }

    SegmentWeighting& weighting_;
    std::vector<WeightedPostings> words_;
    std::vector<WeightedPostings*> rarest_first_;
};

class PhraseMatcher : public TogetherMatcher {
public:
    PhraseMatcher(SegmentWeighting& weighting, std::span<const Word> words,
                  std::span<const WordTerms> terms, double idf)
        : TogetherMatcher(weighting, terms, idf) {
        for (size_t i = 1; i < words.size(); ++i) {
            steps_.push_back({words[i].join, terms[i].stem.offset != terms[i - 1].stem.offset});
            // Chinese and Japanese do not mark where a word ends, so their edges are ignored.
            minds_edges_ = minds_edges_ || (words[i].join != Join::none &&
                                            !is_chinese_or_japanese(kind_of(words[i].text)));
        }
    }

    Score score() override {
        Frequency sum = 0;
        const double share = each_count([&](SectionCount entry) { sum += frequency(entry); });
        return share_of(score_of(sum), share);
    }

    Evidence evidence() override {
        Evidence found;
        found.share = each_count([&](SectionCount entry) { found.counts.push_back(entry); });
        return found;
    }

    BodyUse body_bound(SectionId body) override {
        BodyUse use{0};
        each_shared_section([&](SectionCount least) { add_to(use, least, body); });
        return use;
    }

    BodyUse body_use(SectionId body, std::vector<Position>& positions) override {
        BodyUse use{0};
        use.share = each_count([&](SectionCount entry) {
            add_to(use, entry, body);
            if (entry.section == body) {
                std::ranges::transform(trails_, std::back_inserter(positions), &Trail::end);
            }
        });
        return use;
    }

private:
    void add_to(BodyUse& use, SectionCount entry, SectionId body) {
        if (entry.section == body) {
            use.count = entry.count;
        } else {
            use.elsewhere += frequency(entry);
        }
    }

    // How a word of the phrase follows the previous word.
    struct Step {
        Join join;
        bool may_stay;  // both words may be parts of one identifier, at the same position
    };

    // An occurrence of the phrase's first words.
    struct Trail {
        Position end;
        double share;
    };

    // Visits the phrase's count in each section, and returns the share of the best occurrence.
    template <class Visit>
    double each_count(Visit visit) {
        double best = 0;
        each_shared_section([&](SectionCount least) {
            follow_trails(least.section);
            for (const Trail& trail : trails_) {
                const bool continued = minds_edges_ && (trail.end & joined_to_next) != 0;
                best = std::max(best, std::min(trail.share, continued ? continued_share : 1));
            }
            if (!trails_.empty()) {
                visit(
                    {least.section, std::min(least.count, static_cast<uint32_t>(trails_.size()))});
            }
        });
        const bool exact = best == 0 || std::ranges::all_of(words(), &WeightedPostings::is_exact);
        return exact ? best : best * other_form_share;
    }

    void follow_trails(SectionId section) {
        words()[0].read_positions(section, positions_);
        trails_.clear();
        for (const Position position : positions_) {
            const bool inside = minds_edges_ && (position & joined_to_previous) != 0;
            trails_.push_back({position, inside ? inside_share : 1});
        }
        for (size_t i = 0; i < steps_.size() && !trails_.empty(); ++i) {
            words()[i + 1].read_positions(section, positions_);
            take(steps_[i]);
        }
    }

    void take(Step step) {
        longer_.clear();
        auto first = trails_.begin();
        for (const Position position : positions_) {
            const uint32_t index = index_of(position);
            while (first != trails_.end() && index_of(first->end) + 1 < index) {
                ++first;
            }
            double share = 0;
            for (auto trail = first; trail != trails_.end() && index_of(trail->end) <= index;
                 ++trail) {
                if (index_of(trail->end) < index ||
                    (step.may_stay && may_be_part(trail->end) && may_be_part(position))) {
                    share = std::max(share, trail->share);
                }
            }
            if (step.join != Join::none && (position & joined_to_previous) == 0) {
                share = std::min(share, step.join == Join::tight ? 0 : apart_share);
            }
            if (share > 0) {
                longer_.push_back({position, share});
            }
        }
        trails_.swap(longer_);
    }

    std::vector<Step> steps_;
    bool minds_edges_ = false;
    std::vector<Position> positions_;
    std::vector<Trail> trails_;
    std::vector<Trail> longer_;
};

class NearMatcher : public TogetherMatcher {
public:
    NearMatcher(SegmentWeighting& weighting, std::span<const WordTerms> terms, double idf)
        : TogetherMatcher(weighting, terms, idf) {}

    Score score() override {
        Frequency sum = 0;
        each_shared_section([&](SectionCount least) {
            const double part = std::min(1.0, measure(least.section).closeness / least.count);
            sum += static_cast<Frequency>(static_cast<double>(frequency(least)) * part);
        });
        return score_of(sum);
    }

    Evidence evidence() override {
        Evidence found;
        each_shared_section([&](SectionCount least) {
            if (const uint32_t pairs = measure(least.section).pairs; pairs > 0) {
                found.counts.push_back({least.section, pairs});
            }
        });
        return found;
    }

private:
    struct Measure {
        uint32_t pairs = 0;
        double closeness = 0;
    };

    // Adds up 1 / distance for each pair of neighbouring occurrences of the two words. If the words
    // are in reverse order, their distance counts as one more.
    Measure measure(SectionId section) {
        words()[0].read_positions(section, firsts_);
        words()[1].read_positions(section, seconds_);
        Measure sum;
        const auto add = [&](uint32_t distance) {
            if (distance <= farthest_near) {
                sum = {sum.pairs + 1, sum.closeness + 1.0 / std::max(distance, 1U)};
            }
        };

        auto first = firsts_.begin();
        for (auto second = seconds_.begin(); second != seconds_.end(); ++second) {
            const auto passed = first;
            while (first != firsts_.end() && index_of(*first) <= index_of(*second)) {
                ++first;
            }
            if (first != passed) {
                add(index_of(*second) - index_of(first[-1]));
            }
            if (first != firsts_.end() &&
                (second + 1 == seconds_.end() || index_of(*first) <= index_of(second[1]))) {
                add(index_of(*first) - index_of(*second) + 1);
            }
        }
        return sum;
    }

    std::vector<Position> firsts_;
    std::vector<Position> seconds_;
};

}  // namespace

LeafPtr match_phrase(SegmentWeighting& weighting, std::span<const Word> words,
                     std::span<const WordTerms> terms, double idf) {
    return std::make_unique<PhraseMatcher>(weighting, words, terms, idf);
}

LeafPtr match_near(SegmentWeighting& weighting, std::span<const WordTerms> terms, double idf) {
    return std::make_unique<NearMatcher>(weighting, terms, idf);
}

}  // namespace ds
