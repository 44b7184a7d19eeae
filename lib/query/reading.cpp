#include "query/reading.hpp"

#include "base/utf8.hpp"
#include "query/definition.hpp"
#include "text/script.hpp"

namespace ds {
namespace {

using Kind = Query::Kind;

// The size of two bonuses, as shares of a full score: for two words that are near each other, and
// for a word that has its stop word beside it.
constexpr double near_share = 0.3;
constexpr double stop_word_share = 0.3;
// The bonus for defining the query's words, as a multiple of their idf.
constexpr double definition_share = 2;

// The share of the score for a compound that starts with the word.
constexpr double compound_share = 0.6;
constexpr size_t shortest_compound_start = 5;

// If all terms must match, stop words are dropped only from rows of at least this many terms. In a
// query of two words, such as "vitamin a" or "for loop", both words matter.
constexpr size_t shortest_sentence = 3;

bool is_dispensable(const Query& term, const Query& row, Language language) {
    if (term.kind != Kind::words || term.stress != Query::Stress::none) {
        return term.stress == Query::Stress::common;
    }
    const bool in_sentence = row.kind == Kind::any || row.children.size() >= shortest_sentence ||
                             stands_alone(kind_of(term.typed().front().text));
    return in_sentence && is_stop_word(term.wordings.front().text(), language);
}

bool are_neighbours(const Query& left, const Query& right) {
    return left.kind == Kind::words && right.kind == Kind::words && left.section == right.section &&
           !left.is_prefix() && !right.is_prefix();
}

Query near(const Query& left, const Query& right) {
    return {Kind::near, {{{left.typed().back(), right.typed().front()}, near_share}}, left.section};
}

Query side_by_side(const Query& left, const Query& right) {
    Wording both{left.typed(), stop_word_share};
    std::ranges::copy(right.typed(), std::back_inserter(both.words));
    return {Kind::words, {std::move(both)}, left.section, Query::Stress::incidental};
}

// Returns the terms as one name, or nothing unless all of them are plain words.
std::optional<Wording> name_from(std::span<const Query> terms) {
    Wording name{.share = definition_share};
    for (const Query& term : terms) {
        if (!term.is_in_passage() || term.is_prefix()) {
            return std::nullopt;
        }
        std::ranges::copy(term.typed(), std::back_inserter(name.words));
    }
    return name.words.size() > most_words_in_name ? std::nullopt : std::optional(std::move(name));
}

// `kept` is `typed` without its stop words.
void add_definition(std::span<const Query> kept, std::span<const Query> typed,
                    std::vector<Query>& bonuses) {
    if (auto name = name_from(kept)) {
        Query bonus{Kind::definition, {std::move(*name)}};
        if (auto whole = typed.size() > kept.size() ? name_from(typed) : std::nullopt) {
            bonus.wordings.push_back(std::move(*whole));
        }
        bonuses.push_back(std::move(bonus));
    }
}

// A word is also found as the start of a compound, as Reisekosten is in Reisekostenabrechnung.
void add_compound(Query& term, Language language) {
    const std::vector<Word>& words = term.typed();
    const WordEnd word_end = makes_compounds(language) ? WordEnd::compound : WordEnd::long_compound;
    if (words.size() == 1 && !term.quoted && term.wordings.front().word_end == WordEnd::inflected &&
        language != Language::none && !is_digit(words[0].text.back()) &&
        count_code_points(words[0].text) >=
            std::max(shortest_compound_start, least_rest(word_end))) {
        term.wordings.push_back({words, compound_share, word_end});
    }
}

// Among alternatives, required terms decide the match and the others only add to its score.
void mind_required(Query& row) {
    const auto optional = std::ranges::stable_partition(
        row.children, [](const Query& term) { return term.stress == Query::Stress::required; });
    if (optional.size() < row.children.size()) {
        row.kind = Kind::all;
        row.needs_half = false;
        std::ranges::move(optional, std::back_inserter(row.bonuses));
        row.children.erase(optional.begin(), optional.end());
    }
}

void read_row(Query& row, Language language, bool is_whole) {
    const std::vector<Query>& terms = row.children;
    std::vector<bool> stops(terms.size());
    for (size_t i = 0; i < terms.size(); ++i) {
        stops[i] = is_dispensable(terms[i], row, language);
    }
    if (std::ranges::count(stops, false) == 0) {
        stops.flip();
    }

    std::vector<Query> kept;
    for (size_t i = 0; i < terms.size(); ++i) {
        if (i > 0 && row.kind == Kind::all && stops[i - 1] != stops[i] &&
            are_neighbours(terms[i - 1], terms[i])) {
            row.bonuses.push_back(side_by_side(terms[i - 1], terms[i]));
        }
        if (stops[i]) {
            continue;
        }
        if (!kept.empty() && are_neighbours(kept.back(), terms[i])) {
            row.bonuses.push_back(near(kept.back(), terms[i]));
        }
        kept.push_back(terms[i]);
    }
    if (is_whole) {
        add_definition(kept, terms, row.bonuses);
    }
    row.children = std::move(kept);

    if (row.kind == Kind::any) {
        mind_required(row);
    }
    row.has_passage = std::ranges::count_if(row.children, &Query::is_in_passage) > 1;
}

void add_compounds(Query& part, Language language) {
    for (std::vector<Query>* parts : {&part.children, &part.excluded}) {
        std::ranges::for_each(*parts, [&](Query& one) { add_compounds(one, language); });
    }
    if (part.kind == Kind::words) {
        add_compound(part, language);
    }
}

bool has_words(const Query& part) {
    return !part.wordings.empty() || std::ranges::any_of(part.children, has_words);
}

// `is_whole` is true if the part has all of the query's words.
void read_part(Query& part, Language language, bool is_whole) {
    const bool has_one_side =
        !part.typed_in_a_row && std::ranges::count_if(part.children, has_words) == 1;
    for (Query& child : part.children) {
        read_part(child, language, is_whole && has_one_side);
    }
    if (part.typed_in_a_row) {
        read_row(part, language, is_whole);
    } else if (part.kind == Kind::words && is_whole) {
        add_definition({&part, 1}, {}, part.bonuses);
    }
}

}  // namespace

Query read_in(Language language, Query query) {
    add_compounds(query, language);
    read_part(query, language, true);
    return query;
}

}  // namespace ds
