#include "query/parser.hpp"

#include <map>

#include "base/error.hpp"
#include "base/utf8.hpp"
#include "query/terms.hpp"
#include "text/script.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

using Kind = Query::Kind;
using Queries = std::vector<Query>;

// A part of a query that has no words in it is absent.
using Part = std::optional<Query>;

Part combine(Kind kind, Queries children, Queries excluded = {}) {
    if (children.size() <= 1 && excluded.empty()) {
        return children.empty() ? Part() : std::move(children.front());
    }
    return Query{.kind = kind, .children = std::move(children), .excluded = std::move(excluded)};
}

void append(Queries& queries, Part part) {
    if (part) {
        queries.push_back(std::move(*part));
    }
}

// Wanted limits with the same name are alternatives.
struct Limits {
    std::map<std::string, Queries> wanted;
    Queries excluded;

    void take_from(Limits& other) {
        for (auto& [name, limits] : other.wanted) {
            std::ranges::move(limits, std::back_inserter(wanted[name]));
        }
        std::ranges::move(other.excluded, std::back_inserter(excluded));
    }

    bool empty() const { return wanted.empty() && excluded.empty(); }

    bool shares_name_with(const Limits& other) const {
        return std::ranges::any_of(
            wanted, [&](const auto& one) { return other.wanted.contains(one.first); });
    }

    Part applied_to(Part words) {
        Queries all;
        append(all, std::move(words));
        for (auto& [name, limits] : wanted) {
            append(all, combine(Kind::any, std::move(limits)));
        }
        return combine(Kind::all, std::move(all), std::move(excluded));
    }
};

// What stands between two ORs.
struct Alternative {
    Part words;
    Limits limits;
};

// In "backup site:a OR site:b" the OR is between the limits alone.
void add_alternative(std::vector<Alternative>& all, Alternative next) {
    if (!all.empty() && all.back().limits.shares_name_with(next.limits) &&
        !(all.back().words && next.words)) {
        all.back().limits.take_from(next.limits);
        if (next.words) {
            all.back().words = std::move(next.words);
        }
    } else {
        all.push_back(std::move(next));
    }
}

// In "backup OR restore type:pdf" the limit is meant for both.
Part any_of(std::vector<Alternative> all) {
    const auto is_limited = [](const Alternative& one) { return !one.limits.empty(); };
    Limits common;
    if (const auto limited = std::ranges::find_if(all, is_limited);
        std::ranges::count_if(all, is_limited) == 1 && limited->words) {
        std::swap(common, limited->limits);
    }
    Queries children;
    for (Alternative& one : all) {
        append(children, one.limits.applied_to(std::move(one.words)));
    }
    return common.applied_to(combine(Kind::any, std::move(children)));
}

bool has_small_letter(std::string_view text) {
    return std::ranges::any_of(text, [](char c) { return is_alpha(c) && !is_upper(c); });
}

class Parser {
public:
    Parser(std::string_view text, const QuerySyntax& syntax)
        : whole_(text),
          rest_(text),
          syntax_(syntax),
          shouts_(!has_small_letter(text) && split(text, " ").size() > 3) {}

    Part alternatives(const std::string& section, size_t depth) {
        if (depth > deepest_query) {
            fail("the query has more than {} levels of parentheses", deepest_query);
        }
        std::vector<Alternative> all;
        do {
            add_alternative(all, sequence(section, depth));
        } while (take_keyword("OR"));
        return any_of(std::move(all));
    }

private:
    Alternative sequence(const std::string& section, size_t depth) {
        Queries wanted;
        Queries excluded;
        Limits limits;
        while (!(rest_ = trim(rest_)).empty() && !at_keyword("OR") &&
               !(depth > 0 && rest_[0] == ')')) {
            if (!take(")") && !take_keyword("AND")) {
                take_item(section, depth, wanted, excluded, limits);
            }
        }

        Queries row;
        if (wanted.size() > 1) {
            row.push_back({.kind = syntax_.any ? Kind::any : Kind::all,
                           .children = std::move(wanted),
                           .typed_in_a_row = true});
        } else {
            row = std::move(wanted);
        }
        return {combine(Kind::all, std::move(row), std::move(excluded)), std::move(limits)};
    }

    void take_item(const std::string& section, size_t depth, Queries& wanted, Queries& excluded,
                   Limits& limits) {
        const bool negated = take_keyword("NOT") || (!rest_.starts_with("--") && take("-"));
        const bool required = !negated && take("+");

        const std::string name = name_before_colon();
        if (Part part = limit(name)) {
            (negated ? limits.excluded : limits.wanted[name]).push_back(std::move(*part));
            return;
        }
        const size_t begin = offset_of(rest_);
        Queries found = terms(take_section(name) ? name : section, depth, negated || required);
        const Span place{begin, offset_of(rest_)};
        for (Query& term : found) {
            term.stress = required ? Query::Stress::required : term.stress;
            term.place = term.place.size() == 0 ? place : term.place;
        }
        if (!negated) {
            std::ranges::move(found, std::back_inserter(wanted));
        } else if (Part part = combine(Kind::all, std::move(found))) {
            part->place = place;
            excluded.push_back(std::move(*part));
        }
    }

    // Returns the name before a colon. Returns an empty string if nothing follows the colon, or if
    // the text is like std::map or http://x.
    std::string name_before_colon() const {
        const std::string_view chunk = next_chunk();
        const size_t colon = chunk.find(':');
        const std::string_view after =
            colon == std::string_view::npos ? "" : rest_.substr(colon + 1);
        return trim(after).empty() || after.starts_with(':') || after.starts_with("//")
                   ? ""
                   : lowered(chunk.substr(0, colon));
    }

    bool take_section(const std::string& name) {
        const bool known = !name.empty() && syntax_.is_section(name);
        rest_ = known ? trim(rest_.substr(name.size() + 1)) : rest_;
        return known;
    }

    Part limit(const std::string& name) {
        if (std::ranges::find(limit_names, name) == limit_names.end()) {
            return std::nullopt;
        }
        const std::string_view before = rest_;
        const bool spaced = is_space(rest_[name.size() + 1]);
        rest_ = trim(rest_.substr(name.size() + 1));
        std::vector<std::string_view> values;
        if (take("(")) {
            const auto [group, after] = cut(rest_, ')');
            values = split(group, " \t,\"");
            std::erase(values, "OR");
            rest_ = after;
        } else {
            const std::string_view quoted = take_quoted().value_or("");
            values.push_back(quoted.empty() ? take_chunk() : quoted);
        }

        Queries meanings;
        for (const std::string_view value : values) {
            append(meanings, limit_to(name, value, spaced));
        }
        rest_ = meanings.empty() ? before : rest_;
        return combine(Kind::any, std::move(meanings));
    }

    // After a space, as in "type: error", the text is a limit only if its value is plausible.
    Part limit_to(const std::string& name, std::string_view text, bool spaced) {
        const std::optional<Limit> found = parse_limit(name, text);
        const bool doubtful = spaced && found &&
                              (found->kind == Limit::Kind::label
                                   ? !syntax_.is_label(*found)
                                   : found->kind == Limit::Kind::url && !contains(text, "/"));
        if (!found || doubtful) {
            return std::nullopt;
        }

        // Search the section too, because a table may well have a column called type or source.
        Queries meanings{{.kind = Kind::limit, .limit = *found}};
        count_words(1);
        if (syntax_.is_section(name)) {
            append(meanings, phrase(text, name));
        }
        return combine(Kind::any, std::move(meanings));
    }

    Queries terms(const std::string& section, size_t depth, bool exactly) {
        Queries found;
        if (take("(")) {
            append(found, alternatives(section, depth + 1));
            take(")");
        } else if (const auto quoted = take_quoted()) {
            append(found, phrase(*quoted, section));
        } else if (!take("\"")) {
            found = plain_terms(take_chunk(), section, exactly);
        }
        return found;
    }

    Part phrase(std::string_view text, const std::string& section) {
        Wording wording = wording_of(text);
        count_words(wording.words.size());
        return wording.words.empty()
                   ? Part()
                   : Query{
                         Kind::words, {std::move(wording)}, section, Query::Stress::literal, true};
    }

    Queries plain_terms(std::string_view text, const std::string& section, bool exactly) {
        if (text.ends_with('*')) {
            return prefix(wording_of(text), section);
        }
        const bool is_url = scheme_of(text) != Scheme::other && contains(text, ":/");
        Queries found = terms_of(text, syntax_.any && !exactly && !is_url);

        // Capitals are taken literally: IT and WHO are not the words "it" and "who".
        const bool capitals = text.size() > 1 && std::ranges::all_of(text, is_upper) && !shouts_;
        for (Query& term : found) {
            count_words(term.typed().size());
            term.section = section;
            term.place = {offset_of(text) + term.place.begin, offset_of(text) + term.place.end};
            term.stress =
                capitals || section != syntax_.section ? Query::Stress::literal : term.stress;
        }

        if (const auto url = is_url ? normalise(text) : std::nullopt) {
            Queries meanings{
                {.kind = Kind::limit, .limit = {.kind = Limit::Kind::page, .values = {*url}}}};
            append(meanings, combine(Kind::all, std::move(found)));
            return {*combine(Kind::any, std::move(meanings))};
        }
        return found;
    }

    // In read-on* only the last word is a prefix. The words before it are required as they are.
    Queries prefix(Wording wording, const std::string& section) {
        count_words(wording.words.size());
        if (wording.words.empty()) {
            return {};
        }
        if (++prefix_count_ > most_query_prefixes) {
            fail("the query has more than {} words that end in *", most_query_prefixes);
        }
        if (stands_alone(kind_of(wording.words.back().text))) {
            return {{Kind::words, {std::move(wording)}, section, Query::Stress::literal}};
        }

        const Wording start{{{wording.words.back().text}}, 1, WordEnd::open};
        Queries parts{{Kind::words, {start}, section, Query::Stress::literal}};
        wording.words.pop_back();
        if (!wording.words.empty()) {
            parts.push_back({Kind::words, {std::move(wording)}, section});
        }
        return {*combine(Kind::all, std::move(parts))};
    }

    size_t offset_of(std::string_view text) const {
        return text.empty() ? whole_.size() : static_cast<size_t>(text.data() - whole_.data());
    }

    void count_words(size_t count) {
        word_count_ += count;
        if (word_count_ > most_query_words) {
            fail("the query has more than {} words", most_query_words);
        }
    }

    std::string_view next_chunk() const {
        return rest_.substr(0, rest_.find_first_of(" \t\n\r\f()\""));
    }

    std::string_view take_chunk() {
        const std::string_view chunk = next_chunk();
        rest_.remove_prefix(chunk.size());
        return chunk;
    }

    // A quote that is never closed does not start a phrase.
    std::optional<std::string_view> take_quoted() {
        if (!rest_.starts_with('"') || !contains(rest_.substr(1), "\"")) {
            return std::nullopt;
        }
        const auto [quoted, after] = cut(rest_.substr(1), '"');
        rest_ = after;
        return quoted;
    }

    bool take(std::string_view mark) {
        const bool present = rest_.starts_with(mark);
        rest_.remove_prefix(present ? mark.size() : 0);
        return present;
    }

    // A keyword that is the whole query is a word to search for.
    bool at_keyword(std::string_view keyword) const {
        return next_chunk() == keyword && (rest_.size() > keyword.size() || word_count_ > 0);
    }

    bool take_keyword(std::string_view keyword) {
        const bool present = at_keyword(keyword);
        rest_ = present ? trim(rest_.substr(keyword.size())) : rest_;
        return present;
    }

    std::string_view whole_;
    std::string_view rest_;
    const QuerySyntax& syntax_;
    bool shouts_;
    size_t word_count_ = 0;
    size_t prefix_count_ = 0;
};

}  // namespace

std::string with_plain_marks(std::string_view text) {
    using Substitute = std::pair<std::string_view, std::string_view>;
    std::string plain = valid_utf8(text);
    for (const auto& [from, to] : std::initializer_list<Substitute>{{"“", "\""},
                                                                    {"”", "\""},
                                                                    {"„", "\""},
                                                                    {"«", "\""},
                                                                    {"»", "\""},
                                                                    {"＂", "\""},
                                                                    {"：", ":"},
                                                                    {"（", "("},
                                                                    {"）", ")"},
                                                                    {"\u00A0", " "},
                                                                    {"\u3000", " "}}) {
        plain = replaced(plain, from, to);
    }
    return plain;
}

Query parse_query(std::string_view text, const QuerySyntax& syntax) {
    if (text.size() > longest_query) {
        fail("the query is longer than {} bytes", longest_query);
    }
    const std::string plain = with_plain_marks(text);
    return Parser(plain, syntax).alternatives(syntax.section, 0).value_or(Query());
}

}  // namespace ds
