#include "search/suggest.hpp"

#include "search/spelling.hpp"
#include "text/fold.hpp"
#include "text/question.hpp"
#include "text/text_builder.hpp"

namespace ds {
namespace {

constexpr size_t most_doubted_words = 6;
constexpr size_t most_checked_words = 64;
constexpr uint64_t most_counted_docs = 1000;

// A word of the query's text.
struct Typed {
    Span span;
    std::string folded;
    uint64_t docs;
};

// Returns the words that the query searches for, without operators and section names, the rarest
// first. A run of Chinese, Japanese or Korean characters counts as one word.
std::vector<Typed> words_of(std::string_view text, const Query& query, const Probe& probe) {
    std::vector<Typed> words;
    StringSet searched;
    each_term(query, [&](const Query& term) {
        if (!stands_alone(kind_of(term.typed().front().text))) {
            for (const Word& word : term.typed()) {
                searched.insert(word.text);
            }
        } else if (!term.quoted && words.size() < most_checked_words) {
            words.push_back(
                {term.place, term.wordings.front().text(), probe.count(term, most_counted_docs)});
        }
    });
    for (WordScanner scanner(text); words.size() < most_checked_words && scanner.next();) {
        const std::string word = fold_case(scanner.spelling());
        if (searched.contains(word) && !stands_alone(kind_of(word)) &&
            !text.substr(scanner.span().end).starts_with('*')) {
            words.push_back({scanner.span(), fold_accents(word),
                             probe.count(term_for(word), most_counted_docs)});
        }
    }
    std::ranges::stable_sort(words, {}, &Typed::docs);
    return words;
}

// Extends the word's span to the nearest space on each side.
Span chunk_at(std::string_view text, Span word) {
    return {text.rfind(' ', word.begin) + 1, std::min(text.find(' ', word.end), text.size())};
}

std::vector<std::string> other_spellings(const Probe& probe, const std::string& word) {
    std::vector<std::string> others;
    if (stands_alone(kind_of(word))) {
        if (auto other = respelled_characters(probe, word)) {
            others.push_back(std::move(*other));
        }
        return others;
    }
    for (const Respelling& respelling : respellings(probe, word)) {
        if (auto other = respelling.written(probe)) {
            others.push_back(std::move(*other));
        }
    }
    return others;
}

std::vector<std::string> respelled(std::string_view text, std::span<const Typed> doubted,
                                   const Probe& probe) {
    // Every unknown word must be corrected, whichever other change is tried.
    Edits needed;
    std::vector<std::pair<Span, std::string>> choices;
    for (const Typed& word : doubted) {
        for (std::string& other : other_spellings(probe, word.folded)) {
            if (word.docs == 0 && !needed.has(word.span)) {
                needed.set(word.span, other);
            }
            choices.emplace_back(word.span, std::move(other));
        }
    }
    std::vector<std::string> texts;
    for (const auto& [span, other] : choices) {
        Edits edits = needed;
        edits.set(span, other);
        texts.push_back(edits.applied_to(text));
    }
    return texts;
}

// The words that stay must say at least as much as those that go. Stop words say nothing.
std::vector<std::string> shortened(std::string_view text, std::span<const Typed> words,
                                   std::span<const Typed> doubted) {
    std::vector<std::string> texts;
    Edits removals;
    for (const Typed& word : doubted) {
        const Span chunk = chunk_at(text, word.span);
        if (contains(chunk.of(text), "\"")) {
            continue;
        }
        if (word.docs > 0) {
            removals = {};
        }
        removals.set(chunk, "");
        size_t staying = 0;
        size_t going = 0;
        for (const Typed& other : words) {
            (removals.has(chunk_at(text, other.span)) ? going : staying) +=
                is_filler_anywhere(other.folded) ? 0 : other.span.size();
        }
        if (staying > 0 && staying >= going) {
            texts.push_back(removals.applied_to(text));
        }
    }
    return texts;
}

}  // namespace

std::optional<std::string> did_you_mean(const Engine& engine, std::string_view text,
                                        const SearchOptions& options) {
    const Probe probe(engine, options);
    const std::string clean = collapse_spaces(with_plain_marks(text));
    const std::vector<Typed> words = words_of(clean, engine.parse_text(clean, options), probe);
    const auto unknown = static_cast<size_t>(std::ranges::count(words, 0U, &Typed::docs));
    const auto doubted =
        std::span(words).first(std::min(unknown > 0 ? unknown : words.size(), most_doubted_words));

    std::vector<std::string> texts = respelled(clean, doubted, probe);
    std::ranges::move(shortened(clean, words, doubted), std::back_inserter(texts));
    // Try without the quotes. If every word is known, their order is the likeliest mistake.
    if (contains(clean, "\"")) {
        texts.insert(unknown == 0 ? texts.begin() : texts.end(),
                     collapse_spaces(replaced(clean, "\"", "")));
    }
    const auto found = std::ranges::find_if(
        texts, [&](const std::string& other) { return probe.finds(std::string_view(other)); });
    return found == texts.end() ? std::nullopt : std::optional(*found);
}

}  // namespace ds
