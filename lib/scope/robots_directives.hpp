// What a page asks of robots in its meta elements and X-Robots-Tag headers.
#pragma once

#include <string_view>

#include "record/record.hpp"

namespace ds {

struct RobotsDirectives {
    bool noindex = false;
    bool nofollow = false;
};

// Those for all robots, and those for the one called `agent` (in lower case).
RobotsDirectives read_robots_directives(const Fields& fields, const Fields& headers,
                                        std::string_view agent);

Reason noindex_reason();

}  // namespace ds
