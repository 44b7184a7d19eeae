// The patterns that operators write. They run on RE2, so matching takes linear time.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "config/lexer.hpp"

namespace re2 {
class RE2;
}

namespace ds {

enum class Syntax { wildcard, regex, prefix };

struct PatternOptions {
    Syntax syntax = Syntax::wildcard;
    bool ignore_case = true;
    bool negated = false;
};

class Pattern {
public:
    // Throws if it is a malformed regular expression.
    Pattern(std::string text, PatternOptions options, const Location& where);

    bool matches(std::string_view subject) const;
    // Also as people write URLs: without escapes, and a file's as a path.
    bool matches_url(std::string_view url) const;

    // For a subject that matches: the replacement with $0 to $9 filled in, or, if this is a
    // prefix, followed by the rest of the subject.
    std::optional<std::string> rewrite(std::string_view subject,
                                       std::string_view replacement) const;

    // The start of the pattern that has no special meaning. A negated pattern has none.
    std::string literal_prefix() const;

    // The pattern behind its options, as a configuration would give it.
    std::string describe() const;

    Syntax syntax() const { return options_.syntax; }

private:
    std::string text_;
    PatternOptions options_;
    std::shared_ptr<const re2::RE2> regex_;  // none for a prefix
};

}  // namespace ds
