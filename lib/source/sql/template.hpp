// Turns a query with $1 to $N into one with parameters, so that no URL ever becomes SQL.
#pragma once

#include <vector>

#include "source/sql/address.hpp"

namespace ds {

struct SqlParameter {
    size_t segment = 0;  // of the URL's path, from 1
    bool bare = false;   // it stood outside quotes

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
