#include "search/suggest.hpp"

#include "base/error.hpp"
#include "base/utf8.hpp"
#include "text/fold.hpp"
#include "text/text_builder.hpp"

namespace ds {
namespace {

constexpr size_t most_completions = 8;
constexpr size_t most_respellings = 3;
constexpr size_t most_doubted_words = 6;
constexpr size_t most_candidates = 64;

// A word of the query's text.
struct Typed {
    Span span;
    std::string folded;
    uint64_t docs;
};

struct Candidate {
    size_t distance = 0;
    uint64_t docs = 0;  // an upper bound
};

// Returns the nearest candidates first, and then the commonest. Some may be mere stems, or words of
// deleted documents.
std::vector<std::string> ranked(const StringMap<Candidate>& candidates) {
    using Entry = std::pair<std::string, Candidate>;
    std::vector<Entry> best(std::min(candidates.size(), most_candidates));
    std::partial_sort_copy(candidates.begin(), candidates.end(), best.begin(), best.end(),
                           [](const auto& a, const auto& b) {
                               return std::tie(a.second.distance, b.second.docs, a.first) <
                                      std::tie(b.second.distance, a.second.docs, b.first);
                           });
    std::vector<std::string> words(best.size());
    std::ranges::transform(best, words.begin(), &Entry::first);
    return words;
}

// Returns the word's letters as a bit set. One edit changes at most two bits.
uint64_t letter_set(std::string_view word) {
    uint64_t set = 0;
    for (size_t at = 0; at < word.size();) {
        set |= uint64_t{1} << next_code_point(word, at) % 64;
    }
    return set;
}

// Returns the prefixes to search in the dictionary: the word's first letter, and the starts that
// correct a typing error at its beginning.
std::vector<std::string> starts_for(std::u32string_view word) {
    const auto spelled = [](std::initializer_list<char32_t> codes) {
        std::string text;
        std::ranges::for_each(codes, [&](char32_t code) { append_code_point(text, code); });
        return text;
    };
    std::vector<std::string> starts{spelled({word[0]}), spelled({word[1], word[0]}),
                                    spelled({word[1], word[2]})};
    for (char32_t first = 'a'; first <= 'z'; ++first) {
        starts.push_back(spelled({first, word[0], word[1]}));
        starts.push_back(spelled({first, word[1], word[2]}));
    }
    std::sort(starts.begin(), starts.end());
    const auto covers = [](std::string_view a, std::string_view b) { return b.starts_with(a); };
    starts.erase(std::unique(starts.begin(), starts.end(), covers), starts.end());
    return starts;
}

std::vector<std::string> respellings(const Lexicon& lexicon, const std::string& word) {
    const std::u32string typed = code_points(word);
    if (typed.size() < 3 || std::ranges::all_of(word, is_digit)) {
        return {};
    }
    const size_t farthest = typed.size() <= 4 ? 1 : 2;
    const uint64_t letters = letter_set(word);
    StringMap<Candidate> near;
    for (const std::string& start : starts_for(typed)) {
        lexicon.each_term(start, [&](const WordTerm& term) {
            if (static_cast<size_t>(std::popcount(letters ^ letter_set(term.word))) >
                2 * farthest) {
                return;
            }
            const size_t distance = edit_distance(typed, code_points(term.word));
            if (distance > 0 && distance <= farthest) {
                near.try_emplace(std::string(term.word), distance).first->second.docs +=
                    term.info.docs;
            }
        });
    }

    std::vector<std::string> words = ranked(near);
    std::erase_if(words, [&](const std::string& other) { return !lexicon.is_spelled(other); });
    words.resize(std::min(words.size(), most_respellings));

    // A space may be missing, or the word may have extra letters at its end.
    for (size_t size = word.size() - 2; size >= 3; --size) {
        const std::string first = word.substr(0, size);
        if (!is_continuation(word[size]) && lexicon.is_spelled(first)) {
            if (lexicon.is_spelled(word.substr(size))) {
                words.push_back(first + ' ' + word.substr(size));
            }
            if (2 * size > word.size()) {
                words.push_back(first);
            }
        }
    }
    words.resize(std::min(words.size(), 2 * most_respellings));
    return words;
}

bool has_matches(const Engine& engine, std::string_view text, const SearchOptions& options) {
    try {
        return engine.search(engine.parse(text, options), options)->count(1) > 0;
    } catch (const Damaged&) {
        throw;
    } catch (const Error&) {
        // The changed query exceeds a limit on queries.
        return false;
    }
}

// Returns the words that the query searches for, without operators and section names, the rarest
// first.
std::vector<Typed> words_of(std::string_view text, const Query& query, Lexicon& lexicon) {
    StringSet searched;
    each_term(query, [&](const Query& term) {
        for (const Word& word : term.typed()) {
            searched.insert(word.text);
        }
    });
    std::vector<Typed> words;
    for (WordScanner scanner(text); scanner.next();) {
        const std::string word = fold_case(scanner.spelling());
        if (searched.contains(word) && !text.substr(scanner.span().end).starts_with('*')) {
            words.push_back({scanner.span(), fold_accents(word), lexicon.look_up(word).docs});
        }
    }
    std::ranges::stable_sort(words, {}, &Typed::docs);
    return words;
}

using Edits = std::map<size_t, std::pair<Span, std::string>, std::greater<>>;

std::string edited(std::string_view text, const Edits& edits) {
    std::string result(text);
    for (const auto& [begin, edit] : edits) {
        result.replace(begin, edit.first.size(), edit.second);
    }
    return collapse_spaces(result);
}

// Extends the word's span to the nearest space on each side.
Span chunk_at(std::string_view text, Span word) {
    return {text.rfind(' ', word.begin) + 1, std::min(text.find(' ', word.end), text.size())};
}

// Returns the changed queries to try, the likeliest first.
std::vector<std::string> variations(std::string_view text, std::span<const Typed> words,
                                    const Lexicon& lexicon) {
    const auto unknown = static_cast<size_t>(std::ranges::count(words, 0U, &Typed::docs));
    const auto doubted =
        words.first(std::min(unknown > 0 ? unknown : words.size(), most_doubted_words));

    // Every unknown word must be corrected, whichever other change is tried.
    Edits needed;
    std::vector<Edits::mapped_type> choices;
    for (const Typed& word : doubted) {
        for (std::string& other : respellings(lexicon, word.folded)) {
            choices.emplace_back(word.span, std::move(other));
            if (word.docs == 0) {
                needed.try_emplace(word.span.begin, choices.back());
            }
        }
    }
    std::vector<std::string> texts;
    for (const auto& choice : choices) {
        Edits edits = needed;
        edits[choice.first.begin] = choice;
        texts.push_back(edited(text, edits));
    }

    Edits removals;
    for (const Typed& word : doubted) {
        const Span chunk = chunk_at(text, word.span);
        if (contains(chunk.of(text), "\"")) {
            continue;
        }
        if (unknown == 0) {
            removals.clear();
        }
        removals[chunk.begin] = {chunk, ""};
        const auto stays = [&](const Typed& other) {
            return !removals.contains(chunk_at(text, other.span).begin);
        };
        if (std::ranges::any_of(words, stays)) {
            texts.push_back(edited(text, removals));
        }
    }
    // Try without the quotes. If every word is known, their order is the likeliest mistake.
    if (contains(text, "\"")) {
        texts.insert(unknown == 0 ? texts.begin() : texts.end(),
                     collapse_spaces(replaced(text, "\"", "")));
    }
    return texts;
}

}  // namespace

std::optional<std::string> did_you_mean(const Engine& engine, std::string_view text,
                                        const SearchOptions& options) {
    if (engine.embedded() == nullptr) {
        return std::nullopt;
    }
    const std::string clean = collapse_spaces(with_plain_marks(text));
    Lexicon lexicon(*engine.embedded());
    const std::vector<Typed> words = words_of(clean, engine.parse(text, options), lexicon);
    for (std::string& other : variations(clean, words, lexicon)) {
        if (has_matches(engine, other, options)) {
            return std::move(other);
        }
    }
    return std::nullopt;
}

std::vector<std::string> completions(const Engine& engine, std::string_view text,
                                     const SearchOptions& options) {
    Span last;
    for (WordScanner scanner(text); scanner.next();) {
        last = scanner.span();
    }
    const std::string start = fold(last.of(text));
    if (last.end != text.size() || count_code_points(start) < 2 || engine.embedded() == nullptr) {
        return {};
    }

    const Lexicon lexicon(*engine.embedded());
    StringMap<Candidate> longer;
    lexicon.each_term(start, [&](const WordTerm& term) {
        longer[std::string(term.word)].docs += term.info.docs;
    });

    std::vector<std::string> queries;
    for (const std::string& word : ranked(longer)) {
        // A browser shows only the choices that start with exactly what was typed.
        std::string query = std::string(text) + word.substr(start.size());
        if (queries.size() < most_completions && lexicon.is_spelled(word) &&
            has_matches(engine, query, options)) {
            queries.push_back(std::move(query));
        }
    }
    return queries;
}

}  // namespace ds
