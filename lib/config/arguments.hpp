// Reads a directive's arguments one by one, as typed values. Every error names the file and line.
#pragma once

#include <span>

#include "config/config.hpp"

namespace ds {

class Arguments {
public:
    // Relative paths are resolved against `folder`.
    Arguments(const Directive& directive, std::string_view usage, Path folder)
        : directive_(directive),
          usage_(usage),
          folder_(std::move(folder)),
          rest_(directive.arguments) {}

    const Location& where() const { return directive_.where; }
    const Path& folder() const { return folder_; }
    size_t left() const { return rest_.size(); }

    // Throws an Error that gives the problem and the directive's usage.
    [[noreturn]] void reject(std::string_view problem) const;

    std::string word();

    // Takes the next argument if it is this keyword and is not the last.
    bool option(std::string_view keyword);

    template <class Enum, size_t count>
    std::optional<Enum> option(const Names<Enum, count>& names) {
        const auto value = left() > 1 ? names.find(rest_.front()) : std::nullopt;
        rest_ = rest_.subspan(value ? 1 : 0);
        return value;
    }

    // Takes one of Match, NoMatch, Case, NoCase, String, Regex and Prefix, if it comes next.
    bool pattern_option(PatternOptions& options);
    PatternOptions pattern_options(Syntax syntax = Syntax::wildcard);

    // Takes all remaining arguments as patterns. There must be at least one argument.
    std::vector<Pattern> patterns(PatternOptions options);

    // Takes all remaining arguments and joins them with spaces.
    std::string phrase();

    bool yes_or_no();
    size_t number(size_t least, size_t most);
    size_t size(size_t least, size_t most);
    Seconds duration(Seconds least = Seconds::min(), Seconds most = Seconds::max());

    // If no argument is left, these three return an empty value, which undoes an earlier setting.
    Path path();
    std::optional<Secret> secret();
    std::optional<Secret> secret_phrase();

private:
    const Directive& directive_;
    std::string_view usage_;
    Path folder_;
    std::span<const std::string> rest_;
};

}  // namespace ds
