#include "query/reading.hpp"

#include "text/script.hpp"

namespace ds {
namespace {

using Kind = Query::Kind;

// The size of two bonuses, as shares of a full score: for two words that are near each other, and
// for a word that has its stop word beside it.
constexpr double near_share = 0.3;
constexpr double stop_word_share = 0.3;

// If all terms must match, stop words are dropped only from rows of at least this many terms. In a
// query of two words, such as "vitamin a" or "for loop", both words matter.
constexpr size_t shortest_sentence = 3;

bool is_dispensable(const Query& term, const Query& row, Language language) {
    if (term.kind != Kind::words || term.stress != Query::Stress::none) {
        return false;
    }
    const bool in_sentence = row.kind == Kind::any || row.children.size() >= shortest_sentence ||
                             stands_alone(kind_of(term.typed().front().text));
    return in_sentence && is_stop_word(term.wordings.front().text(), language);
}

bool are_neighbours(const Query& left, const Query& right) {
    return left.kind == Kind::words && right.kind == Kind::words && left.section == right.section;
}

Query near(const Query& left, const Query& right) {
    return {Kind::near, {{{left.typed().back(), right.typed().front()}, near_share}}, left.section};
}

Query side_by_side(const Query& left, const Query& right) {
    Wording both{left.typed(), stop_word_share};
    std::ranges::copy(right.typed(), std::back_inserter(both.words));
    return {Kind::words, {std::move(both)}, left.section, Query::Stress::incidental};
}

// Among alternatives, required terms decide the match and the others only add to its score.
void mind_required(Query& row) {
    const auto optional = std::ranges::stable_partition(
        row.children, [](const Query& term) { return term.stress == Query::Stress::required; });
    if (optional.size() < row.children.size()) {
        row.kind = Kind::all;
        std::ranges::move(optional, std::back_inserter(row.bonuses));
        row.children.erase(optional.begin(), optional.end());
    }
}

void read_row(Query& row, Language language) {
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
    row.children = std::move(kept);

    if (row.kind == Kind::any) {
        mind_required(row);
    }
}

}  // namespace

Query read_in(Language language, Query query) {
    for (Query& child : query.children) {
        child = read_in(language, std::move(child));
    }
    if (query.typed_in_a_row) {
        read_row(query, language);
    }
    return query;
}

}  // namespace ds
