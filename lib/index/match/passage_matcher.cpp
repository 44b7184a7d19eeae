#include "index/match/passage_matcher.hpp"

#include "base/deadline.hpp"

namespace ds {
namespace {

// More occurrences in one passage add next to nothing.
constexpr uint32_t most_counted = 8;

Score mixed(Score whole, Score passage) {
    return 1 + static_cast<Score>((1 - passage_share) * static_cast<double>(whole) +
                                  passage_share * static_cast<double>(passage));
}

}  // namespace

class PassageScorer::Term : public Matcher {
public:
    Term(const PassageScorer& scorer, std::vector<LeafMatcher*> ways, MatcherPtr best)
        : Matcher(best->cost()), scorer_(scorer), ways_(std::move(ways)), best_(std::move(best)) {
        for (const LeafMatcher* way : ways_) {
            limit_ = std::max(limit_, way->limit());
        }
    }

    Window window(DocId from, DocId reach) override {
        const Window own = best_->window(from, reach);
        return {own.last, own.bound == 0 ? 0 : mixed(own.bound, limit_)};
    }

    DocId skip_to(DocId from) override { return best_->skip_to(from); }
    bool matches() override { return best_->matches(); }
    Score ceiling() override { return hoped(best_->ceiling()); }

    Score score() override {
        whole_ = 0;
        for (LeafMatcher* way : ways_) {
            if (const Score score = way->is_on(candidate()) ? way->score() : 0; score > whole_) {
                whole_ = score;
                winner_ = way;
            }
        }
        return promised_ = whole_ == 0 ? 0 : hoped(whole_);
    }

    // These three refer to the last call of score().
    Score promised() const { return promised_; }
    Score whole() const { return whole_; }
    LeafMatcher& winner() const { return *winner_; }

private:
    DocId find(DocId from, DocId last, Score need) override {
        const double own_need =
            (static_cast<double>(need) - passage_share * static_cast<double>(limit_) - 4) /
            (1 - passage_share);
        whole_ = 0;
        return best_->next(from, last, own_need < 1 ? 0 : static_cast<Score>(own_need));
    }

    Score hoped(Score whole) {
        if (!scorer_.is_long(candidate())) {
            return whole;
        }
        Score passage = 0;
        for (LeafMatcher* way : ways_) {
            if (way->is_on(candidate())) {
                const BodyUse use = way->body_bound(scorer_.body_);
                passage = std::max(passage, way->score_with(use, std::min(use.count, most_counted),
                                                            scorer_.occurrence_));
            }
        }
        return mixed(whole, passage);
    }

    const PassageScorer& scorer_;
    std::vector<LeafMatcher*> ways_;
    MatcherPtr best_;  // owns the ways
    Score limit_ = 0;
    Score whole_ = 0;
    Score promised_ = 0;
    LeafMatcher* winner_ = nullptr;
};

class PassageScorer::Row : public Matcher {
public:
    Row(MatcherPtr row, std::unique_ptr<PassageScorer> scorer)
        : Matcher(row->cost()), scorer_(std::move(scorer)), row_(std::move(row)) {}

    Window window(DocId from, DocId reach) override { return row_->window(from, reach); }
    bool matches() override { return row_->matches(); }
    Score ceiling() override { return row_->ceiling(); }

    Score score() override {
        Score score = row_->score();
        if (score == 0 || score < need_ || !scorer_->is_long(candidate())) {
            return score;
        }
        present_.clear();
        for (Term* term : scorer_->terms_) {
            if (term->is_on(candidate()) && term->whole() > 0) {
                present_.push_back({term});
                score -= term->promised();
            }
        }
        return score + in_best_passage();
    }

private:
    struct Present {
        Term* term;
        std::array<Score, most_counted + 1> scores{};  // by the number of occurrences
    };

    DocId find(DocId from, DocId last, Score need) override {
        need_ = need;
        return row_->next(from, last, need);
    }

    // The body is cut into halves of passages, and any two neighbouring halves make a passage.
    Score in_best_passage() {
        const size_t terms = present_.size();
        counts_.assign(2 * terms, 0);
        for (size_t i = 0; i < terms; ++i) {
            const Term& term = *present_[i].term;
            positions_.clear();
            const BodyUse use = term.winner().body_use(scorer_->body_, positions_);
            for (uint32_t count = 0; count <= std::min(use.count, most_counted); ++count) {
                present_[i].scores[count] =
                    mixed(term.whole(), term.winner().score_with(use, count, scorer_->occurrence_));
            }
            for (const Position position : std::span(positions_).first(use.count)) {
                const size_t at = index_of(position) / (passage_words / 2) * terms + i;
                if (at >= counts_.size()) {
                    counts_.resize(at - i + terms);
                }
                ++counts_[at];
            }
        }

        count_work(counts_.size());
        Score best = 0;
        for (size_t half = terms; half < counts_.size(); half += terms) {
            Score sum = 0;
            for (size_t i = 0; i < terms; ++i) {
                const uint32_t count = counts_[half - terms + i] + counts_[half + i];
                sum += present_[i].scores[std::min(count, most_counted)];
            }
            best = std::max(best, sum);
        }
        return best;
    }

    std::unique_ptr<PassageScorer> scorer_;
    MatcherPtr row_;
    Score need_ = 0;
    std::vector<Present> present_;
    std::vector<Position> positions_;
    std::vector<uint32_t> counts_;  // for each half, the count of each present term
};

std::unique_ptr<PassageScorer> PassageScorer::create(Weighting& weighting, const Segment& segment) {
    const auto sections = segment.sections();
    const auto body = std::ranges::find(sections, "body", &SectionInfo::name);
    if (body == sections.end() || length_of(body->longest) <= passage_words) {
        return nullptr;
    }
    const auto id = static_cast<SectionId>(body - sections.begin());
    const Weighting::Section section = weighting.find(body->name);
    return section.weight == 0 ? nullptr
                               : std::make_unique<PassageScorer>(
                                     id, segment.norms(id),
                                     static_cast<Frequency>(section.weight * frequency_unit));
}

MatcherPtr PassageScorer::add_term(std::vector<LeafPtr> ways) {
    std::vector<LeafMatcher*> leaves;
    std::vector<MatcherPtr> owned;
    for (LeafPtr& way : ways) {
        leaves.push_back(way.get());
        owned.push_back(std::move(way));
    }
    if (leaves.empty()) {
        return nullptr;
    }
    auto term = std::make_unique<Term>(*this, std::move(leaves), match_best(std::move(owned)));
    terms_.push_back(term.get());
    return term;
}

MatcherPtr match_with_passage(MatcherPtr row, std::unique_ptr<PassageScorer> scorer) {
    return std::make_unique<PassageScorer::Row>(std::move(row), std::move(scorer));
}

}  // namespace ds
