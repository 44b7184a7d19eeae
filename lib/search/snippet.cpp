#include "search/snippet.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include "base/utf8.hpp"
#include "text/text_builder.hpp"

namespace ds {
namespace {

constexpr size_t snippet_bytes = 220;
constexpr size_t match_span_bytes = 160;
constexpr size_t longest_word_bytes = 30;

// The search for a better passage stops this many bytes after the best passage so far. It stops
// sooner if that passage shows all the terms.
constexpr size_t patience_bytes = size_t{256} << 10;
constexpr size_t contented_patience_bytes = size_t{16} << 10;

// Terms with at most this many bytes between them count as adjacent.
constexpr size_t adjacent_gap_bytes = 4;

// Moves a cut at `at` towards `limit` until it is between words, or at least between characters.
size_t cut_near(std::string_view text, size_t at, size_t limit) {
    const int step = limit > at ? 1 : -1;
    for (size_t probe = at, tries = 0; tries < longest_word_bytes; probe += step, ++tries) {
        if (probe == limit || probe == 0 || probe == text.size() || is_space(text[probe])) {
            return probe;
        }
    }
    return utf8_prefix(text, at).size();
}

std::string excerpt(std::string_view text, Span core) {
    core.end = std::min(core.end, utf8_prefix(text, core.begin + 4 * snippet_bytes).size());
    const size_t room = snippet_bytes - std::min(snippet_bytes, core.end - core.begin);
    const size_t after = std::min(text.size() - core.end, room - std::min(core.begin, room / 3));
    const size_t before = std::min(core.begin, room - after);

    const size_t begin = cut_near(text, core.begin - before, core.begin);
    const size_t end = cut_near(text, core.end + after, core.end);
    const bool more = !trim(text.substr(end, snippet_bytes)).empty();
    return (begin > 0 ? "… " : "") +
           collapse_spaces(replaced(text.substr(begin, end - begin), "\u00A0", " ")) +
           (more ? " …" : "");
}

void remove_doubtful_hyphens(Snippet& snippet) {
    for (size_t at = 0; (at = snippet.text.find(doubtful_hyphen, at)) != std::string::npos;) {
        snippet.text.erase(at, doubtful_hyphen.size());
        for (Span& mark : snippet.marks) {
            mark.begin -= mark.begin > at ? doubtful_hyphen.size() : 0;
            mark.end -= mark.end > at ? doubtful_hyphen.size() : 0;
        }
    }
}

// The title is shown anyway, and headings are part of the body.
int preference_of(std::string_view section) {
    if (section == "body") {
        return 2;
    }
    return section == "title" || section == "headings" ? 0 : 1;
}

}  // namespace

SnippetMaker::SnippetMaker(const Query& query, Language language, const Rarity& rarity)
    : spotter_(language) {
    collect(query, rarity);
}

void SnippetMaker::collect(const Query& query, const Rarity& rarity) {
    for (const std::vector<Query>* parts : {&query.children, &query.bonuses}) {
        std::ranges::for_each(*parts, [&](const Query& part) { collect(part, rarity); });
    }
    if (query.kind == Query::Kind::words || query.kind == Query::Kind::prefix) {
        spotter_.add(query);
        // A pair of a stop word and its neighbour is marked, but does not affect the choice of
        // passage.
        const bool sought = query.stress != Query::Stress::incidental;
        merits_.push_back(sought ? static_cast<Merit>(std::ceil(1000 * rarity(query))) : 0);
        full_merit_ += merits_.back();
    }
}

SnippetMaker::Choice SnippetMaker::best_in(const Passage& passage) {
    Choice best{&passage};
    std::deque<Spotter::Match> window;
    std::vector<size_t> counts(merits_.size());
    Merit merit = 0;
    size_t tight_size = 0;

    const auto take = [&](const Spotter::Match& match) {
        if (merits_[match.term] == 0) {
            return true;
        }
        window.push_back(match);
        merit += counts[match.term]++ == 0 ? merits_[match.term] : 0;
        tight_size += match.span.size() + adjacent_gap_bytes;
        while (window.size() > 1 &&
               (counts[window.front().term] > 1 ||
                match.span.end - window.front().span.begin > match_span_bytes)) {
            merit -= --counts[window.front().term] == 0 ? merits_[window.front().term] : 0;
            tight_size -= window.front().span.size() + adjacent_gap_bytes;
            window.pop_front();
        }

        const Span span{std::min(window.front().span.begin, match.span.begin), match.span.end};
        if (merit > best.merit ||
            (merit == best.merit && window.size() > 1 && span.size() < best.span.size())) {
            best = {&passage, span, merit};
            if (merit == full_merit_ && span.size() < tight_size) {
                return false;
            }
        }
        return span.end - best.span.end <
               (best.merit == full_merit_ ? contented_patience_bytes : patience_bytes);
    };
    spotter_.each_match(passage.text, passage.section, take);
    return best;
}

std::vector<Span> SnippetMaker::marks_in(std::string_view text, std::string_view section) {
    std::vector<Span> marks;
    spotter_.each_match(text, section, [&](const Spotter::Match& match) {
        Span mark = match.span;
        while (!marks.empty() && marks.back().end >= mark.begin) {
            mark.begin = std::min(mark.begin, marks.back().begin);
            marks.pop_back();
        }
        marks.push_back(mark);
        return true;
    });
    return marks;
}

Snippet SnippetMaker::make(const Document& document) {
    Choice best;
    const auto merit = [](const Choice& choice) {
        const int preference = preference_of(choice.passage->section);
        const bool useful =
            preference > 0 && (choice.merit > 0 || !choice.passage->section.starts_with("meta."));
        return std::tuple(useful, choice.merit, preference);
    };
    for (const Passage& passage : document.passages) {
        const Choice choice = best_in(passage);
        if (best.passage == nullptr || merit(choice) > merit(best)) {
            best = choice;
        }
    }
    if (best.passage == nullptr) {
        return {};
    }

    Snippet snippet{excerpt(best.passage->text, best.span)};
    snippet.marks = marks_in(snippet.text, best.passage->section);
    remove_doubtful_hyphens(snippet);
    if (best.merit > 0 && best.passage->text.data() == document.first("body").data()) {
        snippet.anchor = document.anchor_above(best.span.begin);
    }
    return snippet;
}

}  // namespace ds
