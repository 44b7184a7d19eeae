// The query language. Whatever a person types is a query.
#pragma once

#include <functional>

#include "query/query.hpp"

namespace ds {

struct QuerySyntax {
    // Terms that stand side by side are alternatives, not requirements.
    bool any = false;

    // For the terms that name none.
    std::string section;

    // Text before a colon is an ordinary word unless this knows it. It is given lower case.
    std::function<bool(std::string_view)> is_section;

    // Whether any document has such a label. Only then is "type: pdf", with its space, a limit.
    std::function<bool(const Limit&)> is_label;
};

constexpr size_t longest_query = 16384;
constexpr size_t most_query_words = 1024;
constexpr size_t most_query_prefixes = 32;
constexpr size_t deepest_query = 32;

// Stray quotes, brackets and operators are tolerated. Throws only beyond the limits above.
Query parse_query(std::string_view text, const QuerySyntax& syntax);

// Keyboards and word processors substitute other quotes, colons and spaces for those of a query.
std::string with_plain_marks(std::string_view text);

}  // namespace ds
