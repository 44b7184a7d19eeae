#include "index/match/explain.hpp"

namespace ds {
namespace {

ScorePart::Kind part_kind(const Query& term, const Wording& wording) {
    if (term.kind == Query::Kind::words) {
        return wording.words.size() == 1 ? ScorePart::Kind::word : ScorePart::Kind::phrase;
    }
    return term.kind == Query::Kind::near ? ScorePart::Kind::near : ScorePart::Kind::prefix;
}

class Explainer {
public:
    Explainer(Plan& plan, const Ranked& hit)
        : plan_(plan), hit_(hit), partition_{hit.segment_index, hit.labels().language} {
        add(plan.reading(partition_.language));
    }

    std::vector<ScorePart> take() { return std::move(parts_); }

private:
    void add(const Query& part) {
        const MatcherPtr matcher = plan_.matcher(part, partition_);
        const Score score = matcher ? matcher->score_at(hit_.doc) : 0;
        if (score == 0) {
            return;
        }
        if (!part.wordings.empty()) {
            add_term(part, score);
        } else if (part.kind == Query::Kind::limit && part.limit.kind == Limit::Kind::page) {
            parts_.push_back({ScorePart::Kind::page, part.limit.values.front(), points(score)});
        }
        for (const std::vector<Query>* parts : {&part.children, &part.bonuses}) {
            std::ranges::for_each(*parts, [&](const Query& child) { add(child); });
        }
    }

    void add_term(const Query& term, Score score) {
        for (const Leaf& leaf : plan_.leaves().make(term, partition_)) {
            if (leaf.matcher->score_at(hit_.doc) == score) {
                const Evidence evidence = leaf.matcher->evidence();
                parts_.push_back({part_kind(term, *leaf.wording), leaf.wording->text(),
                                  points(score), leaf.idf, leaf.wording->share * evidence.share,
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
