#include "search/word_list.hpp"

#include "base/utf8.hpp"
#include "index/match/lexicon.hpp"

namespace ds {
namespace {

using PatternKind = WordPattern::Kind;

// Returns the word's letters as a bit set. One edit changes at most two bits.
uint64_t letter_set(std::string_view word) {
    uint64_t set = 0;
    for (size_t at = 0; at < word.size();) {
        set |= uint64_t{1} << (is_ascii(word[at]) ? word[at++] : next_code_point(word, at)) % 64;
    }
    return set;
}

// How far a search for near words goes. Most typos are one error that leaves the start alone.
enum class Effort { likely, thorough };

// Returns the prefixes to search in the dictionary: the word's own start, and the starts that
// correct a typing error at its beginning.
std::vector<std::string> starts_for(std::u32string_view word, Effort effort) {
    std::vector<std::string> starts;
    const auto add = [&](std::initializer_list<char32_t> codes) {
        std::string& text = starts.emplace_back();
        std::ranges::for_each(codes, [&](char32_t code) { append_code_point(text, code); });
    };
    add({word[1], word[0], word[2]});
    if (effort == Effort::likely) {
        add({word[0], word[1]});
        add({word[0], word[2], word[1]});
        add({word[0], word[2], word[3]});
        for (const char32_t vowel : std::u32string_view(U"aeiou")) {
            add({word[0], vowel, word[1], word[2]});
            add({word[0], vowel, word[2], word[3]});
        }
    } else {
        add({word[0]});
        add({word[1], word[2]});
        for (char32_t first = 'a'; first <= 'z'; ++first) {
            add({first, word[0], word[1]});
            add({first, word[1], word[2]});
        }
    }
    std::sort(starts.begin(), starts.end());
    const auto covers = [](std::string_view a, std::string_view b) { return b.starts_with(a); };
    starts.erase(std::unique(starts.begin(), starts.end(), covers), starts.end());
    return starts;
}

// Returns the number of typing errors between the word and the pattern's text, which is 0 for other
// kinds of pattern. Returns nothing if the word does not fit.
std::optional<size_t> distance_from(const WordPattern& pattern, std::string_view word) {
    const std::string_view text = pattern.text;
    bool fits = word.starts_with(text);
    if (pattern.kind == PatternKind::near) {
        const size_t distance = edit_distance(code_points(text), code_points(word));
        return distance > 0 && distance <= most_typing_errors(text) ? std::optional(distance)
                                                                    : std::nullopt;
    }
    if (pattern.kind == PatternKind::ending) {
        fits = word.size() >= text.size() + shortest_compound_rest && word.ends_with(text);
    } else if (pattern.kind == PatternKind::within) {
        fits = word.size() < text.size() && (text.starts_with(word) || text.ends_with(word));
    }
    return fits ? std::optional<size_t>(0) : std::nullopt;
}

// Looking for the ends of words reads every word, so in a large index only some languages take
// part.
auto compound_mask(const Lexicon& lexicon, Language language) {
    const bool is_small = lexicon.snapshot().doc_count() <= most_docs_for_all_compounds;
    return makes_compounds(language) || is_small ? mask_of(language) : 0;
}

std::vector<KnownWord> candidates_in(const Lexicon& lexicon, const WordPattern& pattern,
                                     Effort effort) {
    const std::string& text = pattern.text;
    std::vector<KnownWord> words;
    const auto take = [&](const WordTerm& term) {
        // The order of the words must not tell anything about hidden documents.
        const LiveSegment& live = lexicon.snapshot().segments()[term.segment];
        if (const uint64_t docs = live.is_view() ? live.use_of(term.info).docs : term.info.docs;
            docs > 0) {
            words.push_back({std::string(term.word), docs, stems_with_accents(term.language)});
        }
    };
    if (pattern.kind == PatternKind::starting) {
        lexicon.each_term(text, all_languages, take);
    } else if (pattern.kind == PatternKind::ending) {
        each_language(lexicon.snapshot().languages(), [&](Language language) {
            lexicon.each_term("", compound_mask(lexicon, language), [&](const WordTerm& term) {
                if (term.word.ends_with(text)) {
                    take(term);
                }
            });
        });
    } else if (pattern.kind == PatternKind::within) {
        for (size_t size = 1; size < text.size(); ++size) {
            words.insert(words.end(), {{text.substr(0, size)}, {text.substr(size)}});
        }
    } else if (most_typing_errors(text) > 0) {
        const size_t errors = effort == Effort::likely ? 1 : most_typing_errors(text);
        const std::u32string typed = code_points(text);
        const uint64_t letters = letter_set(text);
        for (const std::string& start : starts_for(typed, effort)) {
            lexicon.each_term(start, all_languages, [&](const WordTerm& term) {
                if (std::cmp_less_equal(std::popcount(letters ^ letter_set(term.word)),
                                        2 * errors) &&
                    count_code_points(term.word) - typed.size() + errors <= 2 * errors &&
                    edit_distance(typed, code_points(term.word)) <= errors) {
                    take(term);
                }
            });
        }
    }
    return words;
}

}  // namespace

size_t most_typing_errors(std::string_view word) {
    const size_t letters = count_code_points(word);
    if (letters < 3 || std::ranges::all_of(word, is_digit)) {
        return 0;
    }
    return letters <= 4 ? 1 : 2;
}

std::vector<KnownWord> likeliest_words(const WordPattern& pattern, std::vector<KnownWord> words) {
    // People seldom mistype the first letter.
    constexpr uint64_t same_start_weight = 10;
    std::ranges::sort(words, {}, &KnownWord::word);
    std::vector<std::pair<size_t, KnownWord>> distinct;
    for (KnownWord& word : words) {
        if (!distinct.empty() && distinct.back().second.word == word.word) {
            distinct.back().second.docs += word.docs;
            distinct.back().second.may_have_accents |= word.may_have_accents;
        } else if (const auto distance = distance_from(pattern, word.word)) {
            distinct.emplace_back(*distance, std::move(word));
        }
    }
    std::ranges::stable_sort(distinct, {}, [&](const auto& entry) {
        const auto& [distance, known] = entry;
        const bool same_start = known.word.starts_with(pattern.text.front());
        return std::pair(distance, ~(known.docs * (same_start ? same_start_weight : 1)));
    });
    words.clear();
    for (auto& [distance, known] : distinct) {
        words.push_back(std::move(known));
    }
    return words;
}

std::vector<KnownWord> words_in(const Snapshot& snapshot, const WordPattern& pattern) {
    constexpr size_t shortest_for_likely = 6;
    const Lexicon lexicon(snapshot);
    std::vector<KnownWord> words;
    const auto search = [&](Effort effort) {
        for (KnownWord& known : likeliest_words(pattern, candidates_in(lexicon, pattern, effort))) {
            // The dictionary also has mere stems, and the words of deleted documents.
            if (words.size() < most_known_words && lexicon.is_spelled(known.word)) {
                words.push_back(std::move(known));
            }
        }
    };
    if (pattern.kind == PatternKind::near &&
        count_code_points(pattern.text) >= shortest_for_likely) {
        search(Effort::likely);
    }
    if (words.empty()) {
        search(Effort::thorough);
    }
    return words;
}

}  // namespace ds
