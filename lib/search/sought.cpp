#include "search/sought.hpp"

#include "query/definition.hpp"
#include "record/document.hpp"

namespace ds {

Sought::Sought(const Query& query, Language language, const Rarity& rarity) : spotter(language) {
    collect(query, rarity);
}

void Sought::collect(const Query& query, const Rarity& rarity) {
    for (const std::vector<Query>* parts : {&query.children, &query.bonuses}) {
        std::ranges::for_each(*parts, [&](const Query& part) { collect(part, rarity); });
    }
    if (query.kind == Query::Kind::definition) {
        for (const Wording& wording : query.wordings) {
            names.push_back(definition_key(wording.text()));
        }
    } else if (query.kind == Query::Kind::words) {
        spotter.add(query);
        names_margin = names_margin || query.section == margin_section;
        // A pair of a stop word and its neighbour is marked, but does not affect the choice of
        // passage.
        const bool counts = query.stress != Query::Stress::incidental;
        merits.push_back(counts ? 1 + static_cast<Merit>(merit_unit * rarity(query)) : 0);
        labels.push_back(query.label);
    }
}

}  // namespace ds
