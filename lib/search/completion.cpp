#include "search/completion.hpp"

#include "base/utf8.hpp"
#include "query/korean.hpp"
#include "query/terms.hpp"
#include "search/probe.hpp"
#include "text/fold.hpp"
#include "text/question.hpp"

namespace ds {
namespace {

constexpr size_t most_completions = 8;
constexpr size_t documents_to_scan = 12;
constexpr size_t most_likely_endings = 12;
constexpr size_t most_words_back = 3;
constexpr size_t longest_completion = 96;

using Offer = std::function<bool(const std::string& written)>;
using Found = std::map<std::string, Spellings>;

// Offers what was found, the commonest first, until `offer` returns false.
void offer_found(const Found& found, const Offer& offer) {
    std::vector<const Spellings*> order;
    for (const auto& [folded, spellings] : found) {
        order.push_back(&spellings);
    }
    std::ranges::stable_sort(order, std::greater(), &Spellings::count);
    for (size_t i = 0; i < std::min(order.size(), most_known_words) && offer(order[i]->best());) {
        ++i;
    }
}

// A typed accent must be in the word. An accent that was left out need not be.
void complete_word(const Probe& probe, std::string_view typed, const Offer& offer) {
    const std::string start = fold(typed);
    const std::string accented = fold_case(typed);
    std::vector<KnownWord> words = probe.engine().words({WordPattern::Kind::starting, start});
    if (accented != start) {
        std::ranges::stable_partition(words, &KnownWord::may_have_accents);
    }
    for (const KnownWord& known : words) {
        const auto written = probe.as_written(known.word);
        if (written && (accented == start || fold_case(*written).starts_with(accented)) &&
            !offer(*written)) {
            return;
        }
    }
}

bool ends_in_mark(std::string_view text) {
    return text.ends_with('_') || text.ends_with('-');
}

// Returns a query whose best documents are likely to have the joined words with some ending.
Query likely_documents(const Probe& probe, std::string_view typed) {
    Wording before = wording_of(typed);
    if (before.words.size() < 2 || ends_in_mark(typed)) {
        return before.words.size() < 2 && !ends_in_mark(typed)
                   ? term_for(before.words.front().text, WordEnd::open)
                   : Query{Query::Kind::words, {before}};
    }
    const Word last = before.words.back();
    Query likely{Query::Kind::words, {}, "body"};
    for (const KnownWord& known :
         probe.engine().words({WordPattern::Kind::starting, fold_accents(last.text)})) {
        if (likely.wordings.size() < most_likely_endings) {
            likely.wordings.push_back(before);
            likely.wordings.back().words.back() = {known.word, Join::loose};
        }
    }
    before.words.pop_back();
    Query query = all_of({{Query::Kind::words, {before}}, term_for(last.text, WordEnd::open)});
    if (!likely.wordings.empty()) {
        query.bonuses.push_back(std::move(likely));
    }
    return query;
}

// The index has no term for a name such as max_connections, so the documents' text is read.
void complete_joined(const Probe& probe, std::string_view typed, const Offer& offer) {
    Found found;
    probe.each_text(likely_documents(probe, typed), documents_to_scan, [&](std::string_view text) {
        for (size_t at = 0; (at = find_nocase(text, typed, at)) != std::string_view::npos; ++at) {
            if (at > 0 && (is_alnum(text[at - 1]) || text[at - 1] == '_')) {
                continue;
            }
            const std::string_view rest = text.substr(at, longest_completion);
            size_t end = 0;
            for (WordScanner scanner(rest); scanner.next();) {
                if (end >= typed.size() && (rest[end] != '_' || !scanner.joined())) {
                    break;
                }
                end = scanner.span().end;
            }
            end = std::min(rest.find_first_not_of('_', end), rest.size());
            if (end >= typed.size() + (ends_in_mark(typed) ? 1 : 0) && end < longest_completion) {
                found[fold_case(rest.substr(0, end))].add(rest.substr(0, end));
            }
        }
    });
    offer_found(found, offer);
}

// Returns the first `typed` bytes of the text, and the rest of the word in which they end.
std::string_view word_of_characters(std::string_view text, size_t typed) {
    const Character kind = kind_of(text);
    if (kind == Character::hangul) {
        std::u32string syllables = code_points(text);
        const auto end = std::ranges::find_if(
            syllables, [](char32_t code) { return kind_of(code) != Character::hangul; });
        constexpr size_t syllable_bytes = 3;
        std::string_view word =
            text.substr(0, syllable_bytes * static_cast<size_t>(end - syllables.begin()));
        for (size_t ending = 0; (ending = syllable_bytes * korean_ending(word)) > 0 &&
                                word.size() >= typed + ending;) {
            word.remove_suffix(ending);
        }
        return word;
    }
    size_t begin = 0;
    for (const size_t end : word_ends(text)) {
        const std::string_view word = text.substr(begin, end - begin);
        if (end > typed) {
            const bool goes_on =
                begin < typed || (stands_alone(kind_of(word)) && !is_filler_anywhere(word));
            return text.substr(0, goes_on ? end : typed);
        }
        begin = end;
    }
    return text;
}

void complete_characters(const Probe& probe, std::string_view typed, const Offer& offer) {
    constexpr size_t most_occurrences = 300;
    Found found;
    size_t occurrences = 0;
    probe.each_text({Query::Kind::words, {wording_of(typed)}}, documents_to_scan,
                    [&](std::string_view text) {
                        for (size_t at = 0; occurrences < most_occurrences &&
                                            (at = text.find(typed, at)) != std::string_view::npos;
                             ++at, ++occurrences) {
                            const std::string_view word = word_of_characters(
                                utf8_prefix(text.substr(at), longest_completion), typed.size());
                            if (word.size() > typed.size()) {
                                found[std::string(word)].add(word);
                            }
                        }
                    });
    offer_found(found, offer);
}

// Returns the places from which the last word may start, the longest word first.
std::vector<size_t> starts_of_last_word(std::string_view text) {
    Span last;
    size_t joined = 0;
    for (WordScanner scanner(text); scanner.next();) {
        joined = scanner.joined() ? joined : scanner.span().begin;
        last = scanner.span();
    }
    if (last.size() == 0 || last.end + (ends_in_mark(text) ? 1 : 0) != text.size()) {
        return {};
    }
    while (joined > 0 && text[joined - 1] == '_') {
        --joined;
    }
    if (!stands_alone(kind_of(last.of(text)))) {
        return {joined};
    }
    std::vector<size_t> starts{joined};
    const std::vector<size_t> ends = word_ends(text.substr(joined));
    for (size_t i = ends.size() - std::min(ends.size(), most_words_back); i + 1 < ends.size();
         ++i) {
        starts.push_back(joined + ends[i]);
    }
    return starts;
}

}  // namespace

std::vector<std::string> completions(const Engine& engine, std::string_view text,
                                     const SearchOptions& options) {
    const Probe probe(engine, options);
    std::vector<std::string> queries;
    for (const size_t start : starts_of_last_word(text)) {
        const std::string_view typed = text.substr(start);
        const Offer offer = [&](std::string written) {
            // A capital that was typed stays, as at the start of a sentence.
            if (is_upper(typed.front()) && to_lower(typed.front()) == written.front()) {
                written.front() = typed.front();
            }
            const std::string query = std::string(text.substr(0, start)) + written;
            if (std::ranges::count(queries, query) == 0 && probe.finds(std::string_view(query))) {
                queries.push_back(query);
            }
            return queries.size() < most_completions;
        };
        if (!queries.empty() || typed.size() > longest_word) {
            continue;
        }
        if (stands_alone(kind_of(typed))) {
            complete_characters(probe, typed, offer);
        } else if (wording_of(typed).words.size() > 1 || typed.starts_with('_') ||
                   ends_in_mark(typed)) {
            complete_joined(probe, typed, offer);
        } else if (count_code_points(fold(typed)) > 1) {
            complete_word(probe, typed, offer);
        }
    }
    return queries;
}

}  // namespace ds
