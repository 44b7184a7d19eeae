#include "search/spelling.hpp"

#include "base/utf8.hpp"
#include "query/terms.hpp"
#include "text/text_builder.hpp"

namespace ds {
namespace {

constexpr size_t most_respellings = 3;
constexpr size_t shortest_half = 3;
constexpr size_t documents_to_read = 4;

// A space may be missing, or the word may have extra letters at its end.
void add_halves(const Probe& probe, const std::string& word, std::vector<Respelling>& found) {
    const std::vector<KnownWord> halves = probe.engine().words({WordPattern::Kind::within, word});
    const auto is_known = [&](const std::string& half) {
        return std::ranges::count(halves, half, &KnownWord::word) > 0;
    };
    for (size_t size = word.size() - 2; size >= shortest_half; --size) {
        const std::string first = word.substr(0, size);
        if (!is_known(first)) {
            continue;
        }
        // German joins the parts of many compounds with an s.
        const std::string rest = word.substr(size);
        for (const std::string& second : {rest, rest.substr(rest.starts_with('s') ? 1 : 0)}) {
            if (second.size() > 1 && is_known(second)) {
                found.push_back({{first, second}, second.size() < shortest_half ? 2U : 1U});
                break;
            }
        }
        if (2 * size > word.size()) {
            found.push_back({{first}, rest.size()});
        }
    }
}

// Counts the runs of characters in the text that have `anchor` at `offset` and are one error away.
void count_near_runs(std::u32string_view text, std::u32string_view word, std::u32string_view anchor,
                     std::map<std::u32string, size_t>& counts) {
    const bool is_start = word.starts_with(anchor);
    for (size_t at = 0; (at = text.find(anchor, at)) != std::u32string_view::npos; ++at) {
        for (const size_t size : {word.size(), word.size() + 1}) {
            const size_t end = is_start ? at + size : at + anchor.size();
            if (end < size || end > text.size()) {
                continue;
            }
            const std::u32string_view run = text.substr(end - size, size);
            const auto is_character = [](char32_t code) { return stands_alone(kind_of(code)); };
            if (edit_distance(run, word) == 1 && std::ranges::all_of(run, is_character)) {
                ++counts[std::u32string(run)];
            }
        }
    }
}

std::string as_utf8(std::u32string_view codes) {
    std::string text;
    std::ranges::for_each(codes, [&](char32_t code) { append_code_point(text, code); });
    return text;
}

}  // namespace

Query Respelling::query() const {
    std::vector<Query> terms;
    std::ranges::transform(words, std::back_inserter(terms),
                           [](const std::string& word) { return term_for(word); });
    return all_of(std::move(terms));
}

std::optional<std::string> Respelling::written(const Probe& probe) const {
    std::vector<std::string> all;
    for (const std::string& word : words) {
        const auto one = probe.as_written(word);
        if (!one) {
            return std::nullopt;
        }
        all.push_back(*one);
    }
    return join(all, " ");
}

std::vector<Respelling> respellings(const Probe& probe, const std::string& word) {
    std::vector<Respelling> found;
    if (most_typing_errors(word) == 0) {
        return found;
    }
    for (KnownWord& near : probe.engine().words({WordPattern::Kind::near, word})) {
        if (found.size() < most_respellings) {
            const size_t errors = edit_distance(code_points(word), code_points(near.word));
            found.push_back({{std::move(near.word)}, errors, near.docs});
        }
    }
    add_halves(probe, word, found);
    std::ranges::stable_sort(found, {}, &Respelling::errors);
    found.resize(std::min(found.size(), 2 * most_respellings));
    return found;
}

// The error is in one half of the word, so the other half leads to the documents.
std::optional<std::string> respelled_characters(const Probe& probe, std::string_view word) {
    constexpr size_t fewest_characters = 3;
    const std::u32string typed = code_points(word);
    if (typed.size() < fewest_characters) {
        return std::nullopt;
    }
    std::map<std::u32string, size_t> counts;
    const size_t half = (typed.size() + 1) / 2;
    for (const std::u32string& anchor : {typed.substr(0, half), typed.substr(typed.size() - half),
                                         typed.substr(0, half - 1), typed.substr(half)}) {
        if (counts.empty()) {
            probe.each_text({Query::Kind::words, {wording_of(as_utf8(anchor))}}, documents_to_read,
                            [&](std::string_view text) {
                                count_near_runs(code_points(text), typed, anchor, counts);
                            });
        }
    }
    const auto best = std::ranges::max_element(counts, {}, [&](const auto& entry) {
        return std::pair(entry.second, entry.first.size() == typed.size());
    });
    return best == counts.end() ? std::nullopt : std::optional(as_utf8(best->first));
}

std::string Edits::applied_to(std::string_view text) const {
    std::string result(text);
    for (const auto& [begin, edit] : edits_) {
        result.replace(begin, edit.first.size(), edit.second);
    }
    return collapse_spaces(result);
}

}  // namespace ds
