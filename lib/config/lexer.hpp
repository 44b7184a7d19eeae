// Splits the text of a configuration into directives and their arguments.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace ds {

struct Location {
    std::string file;
    size_t line = 0;

    // Returns "file:line", or only the file's name if `line` is 0.
    std::string text() const;

    template <class... Args>
    [[noreturn]] void reject(fmt::format_string<Args...> format, Args&&... args) const {
        fail("{}: {}", text(), fmt::format(format, std::forward<Args>(args)...));
    }
};

struct Directive {
    Location where;
    std::string name;
    std::vector<std::string> arguments;
};

// Splits a line into name=value pairs, one string each. A value may be in quotes, and inside them
// \" stands for a quote.
std::vector<std::string> split_parameters(std::string_view line, const Location& where);

// `file` is used only in locations and is not opened. Throws if a quote is not closed or the text
// is not UTF-8.
std::vector<Directive> lex_config(std::string_view text, std::string_view file);

}  // namespace ds
