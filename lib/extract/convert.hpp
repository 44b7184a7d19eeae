// Runs the programs that turn a body into something that a parser reads.
#pragma once

#include "base/time.hpp"
#include "config/config.hpp"

namespace ds {

struct Conversion {
    std::string_view bytes;
    std::string_view type;
    std::string_view name;  // of the file, for its extension
    std::string_view url;
    Clock::time_point deadline;
    size_t output_limit = 0;
};

struct Converted {
    std::string bytes;
    bool cut = false;  // at the output limit
};

// Throws Unreadable. The first time that a program is missing, it also warns.
Converted convert(const Command& command, const Conversion& conversion);

}  // namespace ds
