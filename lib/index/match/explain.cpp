#include "index/match/explain.hpp"

#include "index/match/prior_matcher.hpp"

namespace ds {
namespace {

ScorePart::Kind part_kind(const Query& term, const Wording& wording) {
    if (term.kind != Query::Kind::words) {
        return term.kind == Query::Kind::near ? ScorePart::Kind::near : ScorePart::Kind::definition;
    }
    if (wording.word_end != WordEnd::inflected) {
        return ScorePart::Kind::prefix;
    }
    return wording.words.size() == 1 ? ScorePart::Kind::word : ScorePart::Kind::phrase;
}

class Explainer {
public:
    Explainer(Plan& plan, const Ranked& hit)
        : plan_(plan), hit_(hit), partition_{hit.segment_index, hit.labels().language} {
        const Score own = add(plan.reading(partition_.language), 1);
        const uint8_t level = hit.labels().citation_level;
        const Score by_words = score_by(plan.unsteered(hit.segment_index));
        if (by_words > own && level > 0) {
            const unsigned fewest = 1U << (level - 1);
            parts_.push_back({ScorePart::Kind::links, fmt::format("{} or more", fewest),
                              points(by_words - own), 0, prior_share(level)});
        }
        add_steering(points(by_words));
    }

    std::vector<ScorePart> take() { return std::move(parts_); }

private:
    Score score_by(const MatcherPtr& matcher) const {
        return matcher ? matcher->score_at(hit_.doc) : 0;
    }

    void add_steering(double by_words) {
        const Steering& steering = plan_.steering();
        const auto lift = std::ranges::find(steering.meanings, hit_.url(), &Lift::url);
        const double meaning =
            lift != steering.meanings.end() && (lift->admits || by_words > 0) ? lift->score : 0;
        if (meaning > 0) {
            parts_.push_back(
                {ScorePart::Kind::meaning, fmt::format("passage {}", lift->passage + 1), meaning});
        }
        if (const double factor = boost_factor(steering.boosts, hit_.url()); factor != 1) {
            parts_.push_back({ScorePart::Kind::boost, fmt::format("times {:g}", factor),
                              (by_words + meaning) * (factor - 1)});
        }
        if (const double pin = lift_of(steering.pins, hit_.url()); pin > 0) {
            parts_.push_back({ScorePart::Kind::pin, std::string(hit_.url()), pin});
        }
    }

    // Returns the part's score. Only the given share of it is listed for a term.
    Score add(const Query& part, double share) {
        const Score score = score_by(plan_.matcher(part, partition_));
        if (score == 0) {
            return 0;
        }
        if (!part.wordings.empty()) {
            add_term(part, share);
        } else if (part.kind == Query::Kind::limit && part.limit.kind == Limit::Kind::page) {
            parts_.push_back({ScorePart::Kind::page, part.limit.values.front(), points(score)});
        }
        add_children(part);
        std::ranges::for_each(part.bonuses, [&](const Query& bonus) { add(bonus, 1); });
        return score;
    }

    void add_children(const Query& group) {
        const auto scorer = plan_.passage_scorer(group, partition_.segment);
        const bool has_passage = scorer && scorer->is_long(hit_.doc);
        double listed = 0;
        for (const Query& child : group.children) {
            const double share = has_passage && child.is_in_passage() ? 1 - passage_share : 1;
            listed += share * points(add(child, share));
        }
        if (has_passage) {
            const Score score = score_by(plan_.without_bonuses(group, partition_, Scoring::full));
            parts_.push_back({ScorePart::Kind::passage, counted(passage_words, "word"),
                              points(score) - listed, 0, passage_share});
        }
    }

    void add_term(const Query& term, double share) {
        const Score score = score_by(plan_.without_bonuses(term, partition_, Scoring::full));
        for (const Leaf& leaf : plan_.leaves().make(term, partition_)) {
            if (leaf.matcher->score_at(hit_.doc) == score) {
                const Evidence evidence = leaf.matcher->evidence();
                parts_.push_back({part_kind(term, *leaf.wording), leaf.wording->text(),
                                  share * points(score), leaf.idf,
                                  share * leaf.wording->share * evidence.share,
                                  sections_of(evidence, plan_.leaves().weighting(term.section))});
                return;
            }
        }
    }

    std::vector<SectionShare> sections_of(const Evidence& evidence, Weighting& weighting) const {
        std::vector<SectionShare> sections;
        for (const auto& [id, count] : evidence.counts) {
            const std::string& name = hit_.segment->sections()[id].name;
            if (const Weighting::Section section = weighting.find(name); section.weight > 0) {
                sections.push_back({name, count, length_of(hit_.segment->norms(id)[hit_.doc]),
                                    section.average_length, section.weight});
            }
        }
        std::ranges::sort(sections, {}, &SectionShare::name);
        return sections;
    }

    Plan& plan_;
    const Ranked& hit_;
    Partition partition_;
    std::vector<ScorePart> parts_;
};

}  // namespace

std::vector<ScorePart> explain(Plan& plan, const Ranked& hit) {
    return Explainer(plan, hit).take();
}

}  // namespace ds
