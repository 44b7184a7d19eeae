// Parses the query language. Any text that a person types is a valid query.
#pragma once

#include <functional>

#include "query/query.hpp"

namespace ds {

struct QuerySyntax {
    // If true, adjacent terms are alternatives. Otherwise all of them are required.
    bool any = false;

    // The section for terms that name none.
    std::string section;

    // Whether a lower-case name is a section. If not, the text before a colon is an ordinary word.
    std::function<bool(std::string_view)> is_section;

    // Whether any document has the label. "type: pdf", with a space, is a limit only if this is
    // true.
    std::function<bool(const Limit&)> is_label;
};

constexpr size_t longest_query = 16384;
constexpr size_t most_query_words = 1024;
constexpr size_t most_query_prefixes = 32;
constexpr size_t deepest_query = 32;

// Stray quotes, brackets and operators are tolerated. Throws only if one of the maximums above is
// exceeded. The places of the terms refer to with_plain_marks(text).
Query parse_query(std::string_view text, const QuerySyntax& syntax);

// Replaces the typographic quotes, colons, brackets and spaces that keyboards and word processors
// produce by the plain ones of the query language.
std::string with_plain_marks(std::string_view text);

}  // namespace ds
