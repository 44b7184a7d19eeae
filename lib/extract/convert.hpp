// Runs the programs that turn a body into something that a parser reads.
#pragma once

#include "base/time.hpp"
#include "config/config.hpp"

namespace ds {

struct Conversion {
    std::string_view bytes;
    std::string_view type;
    std::string_view name;  // the file's name, of which only the extension is used
    std::string_view url;
    Clock::time_point deadline;
    size_t output_limit = 0;
    size_t memory_limit = 0;  // 0 for none
    Environment environment;
};

// The memory that one of ds's own converters may use. A sanitizer reserves far more by itself.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr size_t converter_memory = 0;
#else
constexpr size_t converter_memory = size_t{2} << 30;
#endif

struct Converted {
    std::string bytes;
    bool cut = false;  // true if the output was cut at the limit
};

// Runs the converter and returns its output. Throws Unreadable on failure. Also warns the first
// time that a program is found to be missing.
Converted convert(const Command& command, const Conversion& conversion);

}  // namespace ds
