#include "search/repair.hpp"

#include "base/utf8.hpp"
#include "query/terms.hpp"
#include "text/aliases.hpp"
#include "text/fold.hpp"
#include "text/question.hpp"

namespace ds {
namespace {

using RepairKind = Repair::Kind;

constexpr size_t shortest_end = 5;
constexpr size_t most_compounds = 12;
// Beside other words, two typing errors are assumed only in a word of this many letters. A shorter
// word is more likely a right word that the documents lack.
constexpr size_t shortest_with_two_errors = 8;
// A correction wins over the start of a word if this many times as many documents have it.
constexpr uint64_t start_advantage = 10;

Query in_margin(Query term) {
    term.section = margin_section;
    return term;
}

}  // namespace

std::vector<std::string> spellings_of_start(const std::string& start) {
    constexpr size_t shortest_certain = 5;
    std::string other = transliterated(start);
    if (other.empty() && start.size() >= shortest_certain) {
        other = replaced(replaced(replaced(start, "ae", "ä"), "oe", "ö"), "ue", "ü");
    }
    // In a short start, or at its end, these letters are more often two letters, as in "blue".
    const bool differs = !other.empty() && other != start && is_ascii(other.back());
    return differs ? std::vector{start, other} : std::vector{start};
}

// A guess must stand in some document together with half of the other words.
bool Repairer::fits_context(const Query& query) const {
    return context_.empty()
               ? probe_.exists(query)
               : probe_.exists(all_of({query, {.children = context_, .needs_half = true}}));
}

std::optional<Respelling> Repairer::best_respelling(const std::string& word) const {
    const bool is_cautious = !is_alone_ && count_code_points(word) < shortest_with_two_errors;
    for (Respelling& respelling : respellings(probe_, word)) {
        if ((respelling.errors == 1 || !is_cautious) && fits_context(respelling.query())) {
            return std::move(respelling);
        }
    }
    return std::nullopt;
}

Repair Repairer::for_word(const Query& term, const std::string& word) const {
    const size_t letters = count_code_points(word);
    const auto start_for = [&](std::string spelling) {
        Query start = term_for(std::move(spelling), WordEnd::open);
        start.section = term.section;
        return start;
    };
    const Query start = start_for(word);
    const bool has_start = letters >= shortest_start && probe_.exists(start);
    if (!has_start && letters >= shortest_end) {
        Repair repair{RepairKind::end};
        for (KnownWord& compound : probe_.engine().words({WordPattern::Kind::ending, word})) {
            if (repair.others.size() < most_compounds) {
                repair.others.push_back(std::move(compound.word));
            }
        }
        if (!repair.others.empty()) {
            return repair;
        }
    }
    // A word that some margin has is spelled as it was meant.
    const auto respelling = probe_.exists(in_margin(term)) ? std::nullopt : best_respelling(word);
    const auto beats_start = [&] {
        const uint64_t enough = respelling->docs / start_advantage;
        return respelling->errors == 1 && enough > 0 && !respelling->words[0].starts_with(word) &&
               !word.starts_with(respelling->words[0]) && probe_.count(start, enough) < enough;
    };
    const std::vector<std::string> starts = spellings_of_start(term.typed().front().text);
    if (!has_start && !(respelling && respelling->errors == 1) && starts.size() > 1 &&
        probe_.exists(start_for(starts.back()))) {
        return {RepairKind::start};
    }
    if (respelling && (!has_start || beats_start())) {
        if (auto written = respelling->written(probe_)) {
            return {RepairKind::correction, std::move(*written)};
        }
    }
    return {has_start ? RepairKind::start : RepairKind::none};
}

// In max_conections one of the words is misspelled, and in report.docx they are not side by side.
Repair Repairer::for_joined(const Query& term, std::string_view typed) const {
    Edits corrections;
    std::vector<std::string> apart;
    for (WordScanner scanner(typed); scanner.next();) {
        const std::string word = fold(scanner.spelling());
        apart.emplace_back(scanner.span().of(typed));
        if (probe_.exists(term_for(word))) {
            continue;
        }
        for (const Respelling& respelling : respellings(probe_, word)) {
            Edits edits = corrections;
            edits.set(scanner.span(), respelling.written(probe_).value_or(word));
            if (const std::string text = edits.applied_to(typed);
                respelling.words.size() == 1 &&
                probe_.exists({Query::Kind::words, {wording_of(text)}, term.section})) {
                return {RepairKind::correction, text};
            }
        }
    }
    // The parts of a number mean nothing on their own.
    const bool is_number =
        std::ranges::none_of(typed, is_alpha) && std::ranges::all_of(typed, is_ascii);
    return is_number || probe_.exists(in_margin(term))
               ? Repair()
               : Repair{RepairKind::split, join(apart, " ")};
}

Repair Repairer::for_characters(const Query& term, std::string_view typed) const {
    std::vector<std::string> words;
    size_t begin = 0;
    for (const size_t end : word_ends(typed)) {
        words.emplace_back(typed.substr(begin, end - begin));
        begin = end;
    }
    const auto is_lone = [](const std::string& word) {
        return count_code_points(word) == 1 && !is_filler_anywhere(word);
    };
    if (words.size() == 1 || std::ranges::any_of(words, is_lone)) {
        // The last wording of a Korean word is its bare noun.
        const std::string bare = term.wordings.back().text();
        if (auto other = respelled_characters(probe_, bare);
            other && fits_context({Query::Kind::words, {wording_of(*other)}})) {
            return {RepairKind::correction, std::move(*other)};
        }
    }
    return words.size() == 1 || std::ranges::all_of(words, is_lone)
               ? Repair()
               : Repair{RepairKind::split, join(words, " ")};
}

Repair Repairer::for_unknown(const Query& term, std::string_view typed) const {
    const std::vector<Word>& words = term.typed();
    if (stands_alone(kind_of(words.back().text))) {
        return for_characters(term, typed);
    }
    return words.size() > 1 ? for_joined(term, typed)
                            : for_word(term, fold_accents(words.front().text));
}

Repair Repairer::for_rare(const Query& term, uint64_t docs) const {
    const std::string& typed = term.typed().front().text;
    if (term.typed().size() > 1 || !std::ranges::all_of(typed, is_alpha)) {
        return {};
    }
    const std::vector<FacetCount> own = probe_.languages(term);
    const auto is_own = [&](const std::string& language) {
        return std::ranges::count(own, language, &FacetCount::value) > 0;
    };
    if (own.empty() || std::ranges::any_of(languages_, is_own) ||
        is_own(std::string(probe_.engine().main_language()))) {
        return {};
    }
    for (const Respelling& respelling : respellings(probe_, typed)) {
        const Query other = respelling.query();
        if (respelling.errors > 1 || respelling.words.size() > 1 ||
            probe_.count(other, docs + 1) <= docs) {
            continue;
        }
        const std::vector<FacetCount> languages = probe_.languages(other);
        const auto written = respelling.written(probe_);
        if (!languages.empty() && !is_own(languages.front().value) && written) {
            return {RepairKind::correction, *written, {typed}};
        }
    }
    return {};
}

}  // namespace ds
