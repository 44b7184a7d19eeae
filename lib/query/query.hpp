// Represents a parsed query as a tree.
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
    std::string text;  // a result of fold_case()
    Join join = Join::none;

    bool operator==(const Word&) const = default;
};

// One way to express a term of a query: a single word, or several words as a phrase.
struct Wording {
    std::vector<Word> words;
    double share = 1;  // the share of the full score that a match of this wording gets

    std::string text() const;
};

struct Query {
    enum class Kind {
        words,   // the best match among `wordings`; the first is the one that was typed
        prefix,  // any word that starts with the single word in `wordings`
        near,    // the two words of `wordings`, the closer the better
        limit,
        all,  // every one of `children`, and none of `excluded`
        any,  // at least one of `children`; with none it matches nothing
    };

    enum class Stress {
        none,
        literal,     // never treated as a stop word
        required,    // must match, even where the other terms are alternatives
        incidental,  // a bonus phrase made of a stop word and its neighbour
    };

    Kind kind = Kind::any;
    std::vector<Wording> wordings;
    std::string section;  // in lower case; empty for all sections
    Stress stress = Stress::none;
    bool quoted = false;
    Limit limit;

    std::vector<Query> children;
    bool typed_in_a_row = false;  // the children were typed one after another
    std::vector<Query> excluded;
    std::vector<Query> bonuses;  // add to the score of a match, but never cause a match

    const std::vector<Word>& typed() const { return wordings.front().words; }
};

// Visits the words and prefixes of the query, except for those in `excluded` and `bonuses`.
template <class Visit>
void each_term(const Query& query, const Visit& visit) {
    if (!query.wordings.empty()) {
        visit(query);
    }
    for (const Query& child : query.children) {
        each_term(child, visit);
    }
}

// Returns true if `name`, as typed in a query, refers to `section`. The name may be the section's
// full name or the part after its last dot.
bool names_section(std::string_view name, std::string_view section);

}  // namespace ds
