// Breaks a hit's score down into the parts that the query's terms contribute.
#pragma once

#include "index/match/rank.hpp"

namespace ds {

struct SectionShare {
    std::string name;
    uint32_t count;
    uint32_t length;
    double average_length;
    double weight;
};

struct ScorePart {
    enum class Kind {
        word,
        phrase,
        prefix,
        near,
        page,
        passage,
        definition,
        links,
        copy,
        translation,
        meaning,
        boost,
        pin
    };

    Kind kind;
    std::string text;  // the text that matched; for a synonym, this is not the typed text
    double score = 0;
    double idf = 0;
    double share = 1;
    std::vector<SectionShare> sections;
};

inline constexpr auto score_part_names =
    names_for<ScorePart::Kind>("word", "phrase", "prefix", "near", "page", "passage", "definition",
                               "links", "copy", "translation", "meaning", "boost", "pin");

// Returns the parts of the hit's score. Their scores add up to the hit's score.
std::vector<ScorePart> explain(Plan& plan, const Ranked& hit);

}  // namespace ds
