#include "search/snippet.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

namespace ds {
namespace {

constexpr size_t match_span_bytes = 160;

// A passage this near to its anchor is on the screen when a browser has gone to the anchor.
constexpr size_t screenful_bytes = 500;

// The search for a better passage stops this many bytes after the best passage so far. It stops
// sooner if that passage shows all the terms.
constexpr size_t patience_bytes = size_t{256} << 10;
constexpr size_t contented_patience_bytes = size_t{16} << 10;

// Terms with at most this many bytes between them count as adjacent.
constexpr size_t adjacent_gap_bytes = 4;

// A match counts for less outside prose. The title is shown anyway.
uint64_t tenths_for(Fitness fitness) {
    constexpr std::array<uint64_t, 4> tenths{1, 4, 9, 10};
    return tenths.at(static_cast<size_t>(fitness));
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
        names_margin_ = names_margin_ || query.section == margin_section;
        // A pair of a stop word and its neighbour is marked, but does not affect the choice of
        // passage.
        const bool sought = query.stress != Query::Stress::incidental;
        merits_.push_back(sought ? static_cast<Merit>(std::ceil(1000 * rarity(query))) : 0);
        full_merit_ += merits_.back();
    }
}

SnippetMaker::Choice SnippetMaker::best_in(const Passage& passage, const BodyLayout& layout) {
    Choice best{&passage};
    std::deque<Spotter::Match> window;
    std::vector<size_t> counts(merits_.size());
    Merit merit = 0;
    size_t tight_size = 0;

    const auto take = [&](const Spotter::Match& match) {
        if (merits_[match.term] == 0) {
            return true;
        }
        // Words in the title do not make the text after them a better passage.
        const bool has_left = !window.empty() &&
                              layout.fitness_at(window.back().span.begin) == Fitness::title &&
                              layout.fitness_at(match.span.begin) != Fitness::title;
        window.push_back(match);
        merit += counts[match.term]++ == 0 ? merits_[match.term] : 0;
        tight_size += match.span.size() + adjacent_gap_bytes;
        while (window.size() > 1 &&
               (has_left || counts[window.front().term] > 1 ||
                match.span.end - window.front().span.begin > match_span_bytes)) {
            merit -= --counts[window.front().term] == 0 ? merits_[window.front().term] : 0;
            tight_size -= window.front().span.size() + adjacent_gap_bytes;
            window.pop_front();
        }

        const Span span{std::min(window.front().span.begin, match.span.begin), match.span.end};
        const Merit worth = merit * tenths_for(layout.fitness_at(match.span.begin));
        if (worth > best.merit ||
            (worth == best.merit && window.size() > 1 && span.size() < best.span.size())) {
            best = {&passage, span, worth, merit == full_merit_};
            if (worth == full_merit_ * tenths_for(Fitness::prose) && span.size() < tight_size) {
                return false;
            }
        }
        return span.end - best.span.end <
               (best.has_all_terms ? contented_patience_bytes : patience_bytes);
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
    const std::string_view body = document.first("body");
    const BodyLayout body_layout(body, blocks_fitting(document.blocks(), body),
                                 document.first("title"));
    const auto is_body = [&](const Passage& passage) { return passage.text.data() == body.data(); };

    Choice best;
    const auto merit = [](const Choice& choice) {
        const std::string_view section = choice.passage->section;
        const int preference = preference_of(section);
        const bool is_aside =
            section.starts_with("meta.") || is_one_of(section, {"alt", "ruby", "values"});
        return std::tuple(preference > 0 && (choice.merit > 0 || !is_aside), choice.merit,
                          preference);
    };
    for (const Passage& passage : document.passages) {
        if (passage.section == margin_section && !names_margin_) {
            continue;
        }
        const Choice choice = is_body(passage) ? best_in(passage, body_layout)
                                               : best_in(passage, BodyLayout(passage.text));
        if (best.passage == nullptr || merit(choice) > merit(best)) {
            best = choice;
        }
    }
    if (best.passage == nullptr) {
        return {};
    }

    Snippet snippet;
    if (!is_body(*best.passage)) {
        snippet.text = excerpt(BodyLayout(best.passage->text), best.span);
    } else if (best.merit == 0 || body_layout.fitness_at(best.span.begin) == Fitness::title) {
        const size_t opening = body_layout.opening();
        snippet.text = excerpt(body_layout, {opening, opening});
        snippet.anchor = best.merit == 0 ? "" : document.anchor_above(best.span.begin).id;
    } else {
        snippet.text = excerpt(body_layout, best.span);
        Anchor anchor = document.anchor_above(best.span.begin);
        if (best.span.begin - anchor.at > screenful_bytes &&
            is_one_of(document.type, {"text/html", "application/xhtml+xml"})) {
            snippet.quotation = quotation(body_layout, best.span);
        }
        snippet.anchor = std::move(anchor.id);
    }
    snippet.marks = marks_in(snippet.text, best.passage->section);
    remove_doubtful_hyphens(snippet);
    return snippet;
}

}  // namespace ds
