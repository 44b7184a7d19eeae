// Represents a parsed query as a tree.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "query/limit.hpp"
#include "text/words.hpp"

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

// Which words of a document match a wording of one word.
enum class WordEnd {
    inflected,      // the word in any form
    as_written,     // only this form
    open,           // any word that starts with it
    compound,       // a word that starts with it, and goes on for long enough to hold another word
    long_compound,  // the same, for a language in which compounds are rare
};

// Returns how many more letters than the wording's word a matching word must have.
constexpr size_t least_rest(WordEnd word_end) {
    constexpr std::array<size_t, 5> letters{0, 0, 0, 4, 8};
    return letters.at(static_cast<size_t>(word_end));
}

constexpr bool admits_rest(WordEnd word_end, size_t rest) {
    return word_end == WordEnd::as_written ? rest == 0 : rest >= least_rest(word_end);
}

// One way to express a term of a query: a single word, or several words as a phrase.
struct Wording {
    std::vector<Word> words;
    double share = 1;  // the share of the full score that a match of this wording gets
    WordEnd word_end = WordEnd::inflected;

    std::string text() const;
};

struct Query {
    enum class Kind {
        words,       // the best match among `wordings`; the first is the one that was typed
        near,        // the two words of `wordings`, the closer the better
        definition,  // a document that defines one of `wordings` as a name
        limit,
        all,  // every one of `children`, and none of `excluded`
        any,  // at least one of `children`; with none it matches nothing
    };

    enum class Stress {
        none,
        common,      // a stop word in the language of the query, and so in every document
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
    bool needs_half = false;      // of kind any: at least half of the children must match
    bool has_passage = false;     // the children score more if they are in one passage
    std::vector<Query> excluded;
    std::vector<Query> bonuses;  // add to the score of a match, but never cause a match

    Span place;         // where the term stands in the text of the query
    std::string label;  // if not empty, a hit that lacks this term lists the label as missing

    size_t least_children() const { return needs_half ? (children.size() + 1) / 2 : 1; }
    bool is_in_passage() const { return kind == Kind::words && section.empty(); }
    bool is_prefix() const { return kind == Kind::words && wordings[0].word_end == WordEnd::open; }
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

// Returns a query that matches what all of the parts match.
Query all_of(std::vector<Query> parts);

// Returns true if `name`, as typed in a query, refers to `section`. The name may be the section's
// full name or the part after its last dot.
bool names_section(std::string_view name, std::string_view section);

}  // namespace ds
