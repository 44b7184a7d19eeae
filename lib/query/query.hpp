// What a query asks for, as a tree.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "query/limit.hpp"

namespace ds {

// How a word is tied to the one before it.
enum class Join {
    none,
    loose,  // as in max_size: the words side by side match too, but count for less
    tight,  // as in 1.2
};

struct Word {
    std::string text;  // what fold_case() gives
    Join join = Join::none;

    bool operator==(const Word&) const = default;
};

// One way to say what a term of a query says: a word, or several as a phrase.
struct Wording {
    std::vector<Word> words;
    double share = 1;  // of the score

    std::string text() const;
};

struct Query {
    enum class Kind {
        words,   // the best of `wordings`, the first of which was typed
        prefix,  // any word that starts with the one of `wordings`
        near,    // the two words of `wordings`, the closer the better
        limit,
        all,  // every one of `children`, and none of `excluded`
        any,  // at least one of `children`; with none it matches nothing
    };

    enum class Stress {
        none,
        literal,     // never a stop word
        required,    // even where other terms are alternatives
        incidental,  // a stop word with its neighbour
    };

    Kind kind = Kind::any;
    std::vector<Wording> wordings;
    std::string section;  // in lower case; empty for all
    Stress stress = Stress::none;
    bool quoted = false;
    Limit limit;

    std::vector<Query> children;
    bool typed_in_a_row = false;  // the children were
    std::vector<Query> excluded;
    std::vector<Query> bonuses;  // add to the score of a match, and make none

    const std::vector<Word>& typed() const { return wordings.front().words; }
};

// Visits the words and prefixes that a match has or may have.
template <class Visit>
void each_term(const Query& query, const Visit& visit) {
    if (!query.wordings.empty()) {
        visit(query);
    }
    for (const Query& child : query.children) {
        each_term(child, visit);
    }
}

// Whether a query's section name means this section: in full, or by the part after its last dot.
bool names_section(std::string_view name, std::string_view section);

}  // namespace ds
