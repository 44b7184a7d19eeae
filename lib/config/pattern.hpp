// Matches the patterns that operators write in a configuration. Wildcards and regular expressions
// run on RE2, so matching takes linear time.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "config/lexer.hpp"

namespace ds {

enum class Syntax { wildcard, regex, prefix };

struct PatternOptions {
    Syntax syntax = Syntax::wildcard;
    bool ignore_case = true;
    bool negated = false;
    // True for the pattern of a Disallow line, which also matches what its writer probably meant;
    // see denial.hpp.
    bool denies = false;
};

class Pattern {
public:
    // Throws if `text` is a malformed regular expression.
    Pattern(std::string text, PatternOptions options, const Location& where);

    bool matches(std::string_view subject) const;
    // Like matches(), but also tries the URL as people write it: with percent escapes decoded, and
    // a file: URL as a plain path.
    bool matches_url(std::string_view url) const;

    // Returns the replacement with $0 to $9 filled in. For a prefix pattern, returns the
    // replacement followed by the rest of the subject. Returns nothing if the subject does not
    // match or the pattern is negated.
    std::optional<std::string> rewrite(std::string_view subject,
                                       std::string_view replacement) const;

    // Returns the pattern's text up to its first special character. Empty for a negated pattern.
    std::string literal_prefix() const;

    // Returns the options and then the pattern, as they would be written in a configuration.
    std::string describe() const;

    Syntax syntax() const { return options_.syntax; }
    bool is_negated() const { return options_.negated; }

    // Returns a regular expression for an unanchored search in URLs. The expression ignores
    // negation, so for a negated pattern it finds the URLs that do not match.
    std::string url_expression() const;

private:
    struct Compiled;

    std::string flags() const;
    std::string whole_expression() const;

    std::string text_;
    PatternOptions options_;
    std::shared_ptr<Compiled> compiled_;  // null for a prefix pattern
};

// Converts a wildcard pattern to a regular expression without anchors. Each star becomes a group.
std::string wildcard_expression(std::string_view wildcard);

}  // namespace ds
