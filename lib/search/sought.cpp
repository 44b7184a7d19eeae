#include "search/sought.hpp"

#include "record/document.hpp"

namespace ds {

namespace {

template <class Visit>
void each_scored_part(const Query& query, const Visit& visit) {
    for (const std::vector<Query>* parts : {&query.children, &query.bonuses}) {
        std::ranges::for_each(*parts, [&](const Query& part) { each_scored_part(part, visit); });
    }
    visit(query);
}

}  // namespace

Sought::Sought(const Query& query, Language language, const Rarity& rarity) : spotter(language) {
    each_scored_part(query, [&](const Query& part) {
        if (part.kind == Query::Kind::definition) {
            std::ranges::transform(part.wordings, std::back_inserter(names), &Wording::text);
        } else if (part.stress == Query::Stress::incidental && !with_stop_words) {
            with_stop_words.emplace(language);
        } else if (part.kind == Query::Kind::words && part.stress != Query::Stress::incidental) {
            spotter.add(part);
            names_margin = names_margin || part.section == margin_section;
            merits.push_back(1 + static_cast<Merit>(merit_unit * rarity(part)));
            labels.push_back(part.label);
        }
    });
    each_scored_part(query, [&](const Query& part) {
        if (with_stop_words && part.kind == Query::Kind::words) {
            with_stop_words->add(part);
        }
    });
}

}  // namespace ds
