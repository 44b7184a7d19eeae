#include "query/query.hpp"

#include <optional>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "text/words.hpp"

namespace ds {
namespace {

using Kind = Query::Kind;

// A part of a query that has no words in it is absent.
using Part = std::optional<Query>;

Part combine(Kind kind, std::vector<Query> children, std::vector<Query> excluded = {}) {
    if (children.size() <= 1 && excluded.empty()) {
        return children.empty() ? Part() : std::move(children.front());
    }
    return Query{.kind = kind, .children = std::move(children), .excluded = std::move(excluded)};
}

class Parser {
public:
    Parser(std::string_view text, const QuerySyntax& syntax) : rest_(text), syntax_(syntax) {}

    Part alternatives(const std::string& section, size_t depth) {
        if (depth > deepest_query) {
            fail("the query has more than {} levels of parentheses", deepest_query);
        }
        std::vector<Query> children;
        do {
            if (Part part = sequence(section, depth)) {
                children.push_back(std::move(*part));
            }
        } while (take_keyword("OR"));
        return combine(Kind::any, std::move(children));
    }

private:
    Part sequence(const std::string& section, size_t depth) {
        std::vector<Query> wanted;
        std::vector<Query> excluded;
        while (!(rest_ = trim(rest_)).empty() && !at_keyword("OR") &&
               !(depth > 0 && rest_[0] == ')')) {
            if (take(")") || take_keyword("AND")) {
                continue;
            }
            const bool negated = take_keyword("NOT") || (!rest_.starts_with("--") && take("-"));
            if (Part part = term(section, depth)) {
                (negated ? excluded : wanted).push_back(std::move(*part));
            }
        }

        if (syntax_.any && wanted.size() > 1) {
            wanted = {Query{.kind = Kind::any, .children = std::move(wanted)}};
        }
        return combine(Kind::all, std::move(wanted), std::move(excluded));
    }

    Part term(std::string section, size_t depth) {
        const std::string_view chunk = next_chunk();
        if (const size_t colon = chunk.find(':'); colon != std::string_view::npos) {
            std::string name = lowered(chunk.substr(0, colon));
            if (!trim(rest_.substr(colon + 1)).empty() && !name.empty() &&
                syntax_.is_section(name)) {
                section = std::move(name);
                rest_ = trim(rest_.substr(colon + 1));
            }
        }

        if (take("(")) {
            Part inner = alternatives(section, depth + 1);
            take(")");
            return inner;
        }
        if (take("\"")) {
            // A quote that is never closed was not meant as one.
            if (!contains(rest_, "\"")) {
                return std::nullopt;
            }
            const auto [phrase, after] = cut(rest_, '"');
            rest_ = after;
            return leaf(Kind::words, words_of(phrase), section);
        }

        const std::string_view text = next_chunk();
        rest_.remove_prefix(text.size());
        return text.ends_with('*') ? prefix(words_of(text), section)
                                   : leaf(Kind::words, words_of(text), section);
    }

    static Part leaf(Kind kind, std::vector<std::string> words, const std::string& section) {
        return words.empty() ? Part() : Query{kind, std::move(words), section};
    }

    // In "read-on*" the words before the last are required as they are.
    static Part prefix(std::vector<std::string> words, const std::string& section) {
        std::vector<Query> parts;
        if (!words.empty()) {
            parts.push_back({Kind::prefix, {words.back()}, section});
            words.pop_back();
        }
        if (!words.empty()) {
            parts.push_back({Kind::words, std::move(words), section});
        }
        return combine(Kind::all, std::move(parts));
    }

    std::vector<std::string> words_of(std::string_view text) {
        std::vector<std::string> words;
        for (WordScanner scanner(text); scanner.next();) {
            words.emplace_back(scanner.word());
        }
        word_count_ += words.size();
        if (word_count_ > most_query_words) {
            fail("the query has more than {} words", most_query_words);
        }
        return words;
    }

    std::string_view next_chunk() const {
        return rest_.substr(0, rest_.find_first_of(" \t\n\r\f()\""));
    }

    bool take(std::string_view mark) {
        const bool present = rest_.starts_with(mark);
        rest_.remove_prefix(present ? mark.size() : 0);
        return present;
    }

    // With nothing after it, a keyword is a word to search for.
    bool at_keyword(std::string_view keyword) const {
        return next_chunk() == keyword && rest_.size() > keyword.size();
    }

    bool take_keyword(std::string_view keyword) {
        const bool present = at_keyword(keyword);
        rest_ = present ? trim(rest_.substr(keyword.size())) : rest_;
        return present;
    }

    std::string_view rest_;
    const QuerySyntax& syntax_;
    size_t word_count_ = 0;
};

// Keyboards and word processors substitute these for what the language expects.
std::string with_plain_marks(std::string_view text) {
    using Substitute = std::pair<std::string_view, std::string_view>;
    std::string plain(text);
    for (const auto& [from, to] :
         {Substitute{"“", "\""}, Substitute{"”", "\""}, Substitute{"„", "\""},
          Substitute{"\u00A0", " "}, Substitute{"\u3000", " "}}) {
        for (size_t at = plain.find(from); at != std::string::npos; at = plain.find(from, at)) {
            plain.replace(at, from.size(), to);
        }
    }
    return plain;
}

}  // namespace

Query parse_query(std::string_view text, const QuerySyntax& syntax) {
    if (text.size() > longest_query) {
        fail("the query is longer than {} bytes", longest_query);
    }
    const std::string plain = with_plain_marks(text);
    return Parser(plain, syntax).alternatives("", 0).value_or(Query());
}

bool names_section(std::string_view name, std::string_view section) {
    return name == section || name == section.substr(section.rfind('.') + 1);
}

}  // namespace ds
