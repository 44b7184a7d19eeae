// The query language: what a person types, as a tree over folded words.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace ds {

struct Query {
    enum class Kind {
        words,   // one word, or several as a phrase
        prefix,  // any word that starts with words[0]
        all,     // every one of `children`, and none of `excluded`
        any,     // at least one of `children`; with none it matches nothing
    };

    Kind kind = Kind::any;
    std::vector<std::string> words;
    std::string section;  // in lower case; empty for all
    std::vector<Query> children;
    std::vector<Query> excluded;
};

struct QuerySyntax {
    // Terms that stand side by side are alternatives, not requirements.
    bool any = false;

    // Text before a colon is an ordinary word unless this knows it. It is given lower case.
    std::function<bool(std::string_view)> is_section;
};

constexpr size_t longest_query = 16384;
constexpr size_t most_query_words = 1024;
constexpr size_t deepest_query = 32;

// Stray quotes, brackets and operators are tolerated. Throws only beyond the limits above.
Query parse_query(std::string_view text, const QuerySyntax& syntax);

// Whether a query's section name means this section: in full, or by the part after its last dot.
bool names_section(std::string_view name, std::string_view section);

}  // namespace ds
