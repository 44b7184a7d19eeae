// The patterns that operators write. They run on RE2, so matching takes linear time.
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
    // The pattern of a Disallow line, which is also read as people mean it; see denial.hpp.
    bool denies = false;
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
    bool is_negated() const { return options_.negated; }

    // A regular expression that is found in the URLs that match, or for a negated pattern in the
    // URLs that do not.
    std::string url_expression() const;

private:
    struct Compiled;

    std::string flags() const;
    std::string whole_expression() const;

    std::string text_;
    PatternOptions options_;
    std::shared_ptr<Compiled> compiled_;  // none for a prefix
};

// A wildcard pattern as a regular expression without anchors. Each star is a group.
std::string wildcard_expression(std::string_view wildcard);

}  // namespace ds
