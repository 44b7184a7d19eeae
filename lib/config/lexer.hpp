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

    // "file:line", or just the name of a place that has no lines.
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

// The words of name=value pairs. A value may stand in quotes, within which \" is a quote.
std::vector<std::string> split_parameters(std::string_view line, const Location& where);

// `file` is only for locations. Throws at an unclosed quote, and on text that is not UTF-8.
std::vector<Directive> lex_config(std::string_view text, std::string_view file);

}  // namespace ds
