#include "search/snippet.hpp"

#include <algorithm>
#include <deque>

#include "base/utf8.hpp"
#include "index/write/definitions.hpp"
#include "search/passages.hpp"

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

// Words that stand together in the term of a definition list count for more than in prose.
constexpr uint64_t entry_tenths = 12;

// A match counts for less outside prose. The title is shown anyway.
uint64_t tenths_for(Fitness fitness, bool is_entry) {
    constexpr std::array<uint64_t, 4> tenths{1, 4, 9, 10};
    return is_entry ? entry_tenths : tenths.at(static_cast<size_t>(fitness));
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

class SnippetMaker {
public:
    SnippetMaker(Sought& sought, const TermFindings& findings, std::string_view title);

    Snippet make(const Document& document);

private:
    using Merit = Sought::Merit;

    struct Choice {
        const Passage* passage = nullptr;
        Span span;
        // The merits of the terms that it shows, weighed by the fitness of its place.
        Merit merit = 0;
        bool has_all_terms = false;
    };

    Choice best_in(const Passage& passage, const BodyLayout& layout);
    Choice best_of_all(const Document& document, const BodyLayout& body_layout);
    Span core_of(Span passage, const BodyLayout& layout);
    std::optional<size_t> definition_in(const Document& document, const BodyLayout& layout) const;

    Sought& sought_;
    std::vector<Merit> merits_;
    Merit full_merit_ = 0;  // of the terms that a passage should have
    bool defines_;
    std::optional<size_t> closest_;
};

// The whole document is about the words in its title, so the other words choose the passage.
SnippetMaker::SnippetMaker(Sought& sought, const TermFindings& findings, std::string_view title)
    : sought_(sought),
      merits_(sought.merits),
      defines_(findings.defines),
      closest_(findings.closest) {
    constexpr Merit title_discount = 8;
    std::vector<bool> in_title(merits_.size());
    sought.spotter.each_match(title, "title", [&](const Spotter::Match& match) {
        in_title[match.term] = true;
        return true;
    });
    const bool has_others = std::ranges::count(in_title, false) > 0;
    for (size_t term = 0; term < merits_.size(); ++term) {
        merits_[term] =
            in_title[term] && has_others ? 1 + merits_[term] / title_discount : merits_[term];
        full_merit_ +=
            std::ranges::count(findings.missing, sought.labels[term]) > 0 ? 0 : merits_[term];
    }
}

SnippetMaker::Choice SnippetMaker::best_in(const Passage& passage, const BodyLayout& layout) {
    Choice best{&passage};
    std::deque<Spotter::Match> window;
    std::vector<size_t> counts(merits_.size());
    Merit merit = 0;
    size_t tight_size = 0;
    Merit run_merit = 0;  // of the terms that follow one another as in the query, except the first

    const auto take = [&](const Spotter::Match& match) {
        // Words in the title do not make the text after them a better passage.
        const bool has_left = !window.empty() &&
                              layout.fitness_at(window.back().span.begin) == Fitness::title &&
                              layout.fitness_at(match.span.begin) != Fitness::title;
        const bool follows = !window.empty() && window.back().term + 1 == match.term &&
                             match.span.begin <= window.back().span.end + adjacent_gap_bytes;
        run_merit = follows ? run_merit + merits_[match.term] : 0;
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

        const Fitness fitness = layout.fitness_at(match.span.begin);
        const Span span{std::min(window.front().span.begin, match.span.begin), match.span.end};
        const Merit worth = (merit + run_merit / 2) *
                            tenths_for(fitness, run_merit > 0 && layout.kind_at(match.span.begin) ==
                                                                     BlockKind::term);
        if (worth > best.merit ||
            (worth == best.merit && window.size() > 1 && span.size() < best.span.size())) {
            best = {&passage, span, worth, merit >= full_merit_};
            if (best.has_all_terms && fitness == Fitness::prose && span.size() < tight_size) {
                return false;
            }
        }
        return span.end - best.span.end <
               (best.has_all_terms ? contented_patience_bytes : patience_bytes);
    };
    sought_.spotter.each_match(passage.text, passage.section, take);
    return best;
}

// A page that defines the name in its title is about it as a whole, and has no such place.
std::optional<size_t> SnippetMaker::definition_in(const Document& document,
                                                  const BodyLayout& layout) const {
    std::optional<size_t> first;
    for (const std::string& name : sought_.names) {
        first = first ? first : find_definition(document, layout.blocks(), name);
    }
    const bool is_place = first && *first > 0 && *first < layout.text().size() &&
                          !is_continuation(layout.text()[*first]) &&
                          layout.fitness_at(*first) != Fitness::title;
    return is_place ? first : std::nullopt;
}

SnippetMaker::Choice SnippetMaker::best_of_all(const Document& document,
                                               const BodyLayout& body_layout) {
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
        if (passage.section == margin_section && !sought_.names_margin) {
            continue;
        }
        const bool is_body = passage.text.data() == body_layout.text().data();
        const Choice choice =
            is_body ? best_in(passage, body_layout) : best_in(passage, BodyLayout(passage.text));
        if (best.passage == nullptr || merit(choice) > merit(best)) {
            best = choice;
        }
    }
    return best;
}

// Without a word of the query, the passage is shown from its first prose on.
Span SnippetMaker::core_of(Span passage, const BodyLayout& layout) {
    const Passage part{"body", passage.of(layout.text())};
    if (const Choice best = best_in(part, BodyLayout(part.text));
        best.merit > 0 && layout.fitness_at(passage.begin + best.span.begin) == Fitness::prose) {
        return {passage.begin + best.span.begin, passage.begin + best.span.end};
    }
    size_t at = std::max(passage.begin, layout.opening() < passage.end ? layout.opening() : 0);
    for (const Block& block : layout.blocks()) {
        at = block.at > at && block.at < passage.end && layout.fitness_at(at) != Fitness::prose
                 ? block.at
                 : at;
    }
    return {at, at};
}

Snippet SnippetMaker::make(const Document& document) {
    const std::string_view body = document.first("body");
    const BodyLayout layout(body, blocks_fitting(document.blocks(), body), document.first("title"));
    Snippet snippet;
    std::string_view section = "body";
    if (const auto at = defines_ ? definition_in(document, layout) : std::nullopt) {
        snippet = {excerpt(layout, {*at, *at}), {}, landing_at(document, layout, *at)};
    } else if (const auto passage = closest_ ? passage_span(layout, *closest_) : std::nullopt) {
        const Span core = core_of(*passage, layout);
        snippet = {excerpt(layout, core), {}, landing_at(document, layout, core.begin)};
    } else if (const Choice best = best_of_all(document, layout); best.passage == nullptr) {
        return {};
    } else if (best.passage->text.data() != body.data()) {
        snippet.text = excerpt(BodyLayout(best.passage->text), best.span);
        section = best.passage->section;
    } else if (best.merit == 0 || layout.fitness_at(best.span.begin) == Fitness::title) {
        const size_t opening = layout.opening();
        snippet.text = excerpt(layout, {opening, opening});
        snippet.landing.anchor = best.merit == 0 ? "" : document.anchor_above(best.span.begin).id;
    } else {
        snippet = {excerpt(layout, best.span), {}, landing_at(document, layout, best.span.begin)};
    }
    Snippet marked = marked_text(std::move(snippet.text), section, sought_);
    marked.landing = std::move(snippet.landing);
    return marked;
}

}  // namespace

Snippet marked_text(std::string text, std::string_view section, Sought& sought) {
    Snippet marked{std::move(text)};
    std::vector<Span>& marks = marked.marks;
    sought.marker().each_match(marked.text, section, [&](const Spotter::Match& match) {
        Span mark = match.span;
        while (!marks.empty() && marks.back().end >= mark.begin) {
            mark.begin = std::min(mark.begin, marks.back().begin);
            marks.pop_back();
        }
        marks.push_back(mark);
        return true;
    });
    remove_doubtful_hyphens(marked);
    return marked;
}

Landing landing_at(const Document& document, const BodyLayout& layout, size_t at) {
    Anchor anchor = document.anchor_above(at);
    const bool is_far = at - anchor.at > screenful_bytes &&
                        is_one_of(document.type, {"text/html", "application/xhtml+xml"});
    return {std::move(anchor.id), is_far ? quotation(layout, {at, at}) : Quotation(), at};
}

Snippet make_snippet(const Document& document, Sought& sought, const TermFindings& findings) {
    return SnippetMaker(sought, findings, document.first("title")).make(document);
}

}  // namespace ds
