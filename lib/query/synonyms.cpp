#include "query/synonyms.hpp"

#include "base/error.hpp"
#include "base/utf8.hpp"
#include "query/terms.hpp"
#include "text/analyser.hpp"

namespace ds {
namespace {

using Kind = Query::Kind;

constexpr double synonym_share = 0.7;
constexpr size_t most_synonyms = 100;

// How the first entry of a line relates to the others. The names are those of mnoGoSearch.
enum class Mode { roundtrip, oneway, back };
constexpr auto mode_names = names_for<Mode>("roundtrip", "oneway", "return");

std::string key_of(std::span<const Word> words) {
    std::string key;
    for (const Word& word : words) {
        key += analyse(word.text, Language::english).stem + ' ';
    }
    return key;
}

// Entries are separated by commas, semicolons or tabs, and also by spaces if `by_spaces` is set.
std::vector<Wording> entries_of(std::string_view text, bool by_spaces) {
    std::vector<Wording> entries;
    bool quoted = false;
    for (size_t begin = 0, at = 0; at <= text.size(); ++at) {
        const char c = at < text.size() ? text[at] : '\n';
        quoted = quoted != (c == '"');
        if (c == '\n' || (!quoted && (contains(",;\t", {&c, 1}) || (by_spaces && c == ' ')))) {
            entries.push_back(wording_of(text.substr(begin, at - begin)));
            entries.back().share = synonym_share;
            begin = at + 1;
        }
    }
    if (quoted) {
        fail("a quote is not closed");
    }
    std::erase_if(entries, [](const Wording& entry) { return entry.words.empty(); });
    if (entries.size() > most_synonyms) {
        fail("a line may have at most {} synonyms", most_synonyms);
    }
    return entries;
}

// Returns the line without its comment. The # in "C#" does not start a comment.
std::string content_of(std::string_view line) {
    if (valid_utf8(line) != line || contains(line, std::string_view("\0", 1))) {
        fail("this is not UTF-8 text; save the file as UTF-8");
    }
    std::string text = " " + std::string(line);
    text.resize(std::min({text.size(), text.find(" #"), text.find("\t#")}));
    using Substitute = std::pair<std::string_view, std::string_view>;
    for (const auto& [from, to] : std::initializer_list<Substitute>{
             {"“", "\""}, {"”", "\""}, {"，", ","}, {"、", ","}, {"\u00A0", " "}}) {
        text = replaced(text, from, to);
    }
    return std::string(trim(text));
}

struct Relation {
    std::vector<Wording> from;
    std::vector<Wording> to;
    bool both_ways = false;
};

Relation relation_on(std::string line, Mode mode) {
    if (const size_t colon = line.find(": "); colon != line.npos && !contains(line, "=>")) {
        line.replace(colon, 1, "=>");
    }
    const size_t arrow = line.find("=>");
    const bool by_spaces = line.find_first_of(",;\t") == line.npos && arrow == line.npos;
    Relation relation{entries_of(line.substr(0, arrow), by_spaces)};
    std::vector<Wording>& from = relation.from;
    if (arrow != line.npos) {
        relation.to = entries_of(line.substr(arrow + 2), false);
    } else if (from.size() > 1) {
        relation.to.assign(from.begin() + (mode == Mode::roundtrip ? 0 : 1), from.end());
        from.resize(mode == Mode::roundtrip ? from.size() : 1);
        relation.both_ways = mode == Mode::back;
    }
    if (from.empty() || relation.to.empty()) {
        fail("a line needs at least two synonyms, as in \"car, automobile\"");
    }
    return relation;
}

bool takes_synonyms(const Query& term) {
    return term.kind == Kind::words && !term.quoted && !term.is_prefix();
}

}  // namespace

Synonyms::Synonyms(std::span<const SynonymList> lists) {
    for (const SynonymList& list : lists) {
        add(list);
    }
}

void Synonyms::add(const SynonymList& list) {
    Mode mode = Mode::roundtrip;
    const auto add_line = [&](std::string_view line) {
        const auto [header, value] = cut(line, ':');
        if (line.empty() || is_one_of(lowered(trim(header)), {"language", "charset"})) {
            return;
        }
        if (equals_nocase(trim(header), "mode") && !value.empty()) {
            const auto named = mode_names.find(trim(value));
            if (!named) {
                fail("Mode must be roundtrip, oneway or return");
            }
            mode = *named;
            return;
        }

        const Relation relation = relation_on(std::string(line), mode);
        relate(relation.from, relation.to);
        if (relation.both_ways) {
            relate(relation.to, relation.from);
        }
    };

    const std::string text = replaced(replaced(without_bom(list.text), "\r\n", "\n"), "\r", "\n");
    size_t number = 1;
    try {
        for (std::string_view rest = text; !rest.empty(); ++number) {
            const auto [line, after] = cut(rest, '\n');
            add_line(content_of(line));
            rest = after;
        }
    } catch (const Error& error) {
        fail("{}:{}: {}", list.name, number, error.what());
    }
}

void Synonyms::relate(std::span<const Wording> from, std::span<const Wording> to) {
    for (const Wording& entry : from) {
        std::vector<Wording>& known = by_stems_[key_of(entry.words)];
        most_words_ = std::max(most_words_, entry.words.size());
        for (const Wording& synonym : to) {
            if (synonym.words != entry.words &&
                std::ranges::count(known, synonym.words, &Wording::words) == 0) {
                known.push_back(synonym);
            }
        }
    }
}

void Synonyms::widen(Query& query) const {
    if (by_stems_.empty()) {
        return;
    }
    for (std::vector<Query>* queries : {&query.children, &query.excluded}) {
        std::ranges::for_each(*queries, [&](Query& child) { widen(child); });
    }
    if (query.typed_in_a_row) {
        widen_row(query);
    }

    for (size_t i = 0, own = takes_synonyms(query) ? query.wordings.size() : 0; i < own; ++i) {
        const auto found = by_stems_.find(key_of(query.wordings[i].words));
        if (found != by_stems_.end()) {
            std::ranges::copy(found->second, std::back_inserter(query.wordings));
        }
    }
}

// If several adjacent terms together match an entry, replaces them by a choice between those terms
// and the entry's synonyms.
void Synonyms::widen_row(Query& row) const {
    std::vector<Query>& terms = row.children;
    for (auto first = terms.begin(); first != terms.end(); ++first) {
        std::string key;
        size_t words = 0;
        auto end = first;
        const std::vector<Wording>* synonyms = nullptr;
        for (auto last = first; last != terms.end() && takes_synonyms(*last) &&
                                last->section == first->section && words < most_words_;
             ++last) {
            key += key_of(last->typed());
            words += last->typed().size();
            if (const auto found = by_stems_.find(key); last != first && found != by_stems_.end()) {
                synonyms = &found->second;
                end = last + 1;
            }
        }

        if (synonyms != nullptr && !synonyms->empty()) {
            Query typed{.kind = row.kind, .children = {first, end}, .typed_in_a_row = true};
            Query other{Kind::words, *synonyms, first->section};
            *first = {.kind = Kind::any, .children = {std::move(typed), std::move(other)}};
            first = terms.erase(first + 1, end) - 1;
        }
    }
}

}  // namespace ds
