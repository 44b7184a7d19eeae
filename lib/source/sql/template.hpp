// Turns $1 to $N in a query into bound parameters, so that no part of a URL is ever run as SQL.
#pragma once

#include <vector>

#include "source/sql/address.hpp"

namespace ds {

struct SqlParameter {
    size_t segment = 0;  // which segment of the URL's path, counted from 1
    bool bare = false;   // the variable was outside quotes

    bool operator==(const SqlParameter&) const = default;
};

struct SqlQuery {
    std::string text;
    std::vector<SqlParameter> parameters;  // one for each placeholder, in order

    size_t highest_segment() const;
};

// As in indexer.conf, a backslash makes the next character literal.
SqlQuery compile_template(std::string_view text, Dialect dialect);

}  // namespace ds
