// Reads the noindex, nofollow and noarchive directives in a page's meta elements and X-Robots-Tag
// headers.
#pragma once

#include <string_view>

#include "record/record.hpp"

namespace ds {

struct RobotsDirectives {
    bool noindex = false;
    bool nofollow = false;
    bool noarchive = false;
};

// Combines the directives for all robots with those for `agent`, which must be in lower case.
RobotsDirectives read_robots_directives(const Fields& fields, const Fields& headers,
                                        std::string_view agent);

Reason noindex_reason();

}  // namespace ds
