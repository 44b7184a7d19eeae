#include "config/pattern.hpp"

#include <re2/re2.h>

#include <array>
#include <mutex>

#include "base/strings.hpp"
#include "config/denial.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

RE2::Options quiet_options() {
    RE2::Options options;
    options.set_log_errors(false);
    return options;
}

// Converts a wildcard to a regular expression. A star at either end is expressed by leaving out the
// anchor there, which keeps the automaton of a PatternSet small.
std::string anchored(std::string_view wildcard) {
    const bool open_start = wildcard.starts_with('*');
    const bool open_end = wildcard.ends_with('*');
    wildcard.remove_prefix(std::min(wildcard.find_first_not_of('*'), wildcard.size()));
    wildcard = wildcard.substr(0, wildcard.find_last_not_of('*') + 1);
    const std::string_view start = open_start                  ? ""
                                   : wildcard.starts_with('/') ? "^(?:file://)?"
                                                               : "^";
    return fmt::format("{}{}{}", start, wildcard_expression(wildcard), open_end ? "" : "$");
}

// Returns the literal text at the start of a regular expression. A dot counts as literal, because
// people do not escape the dots of host names.
std::string regex_prefix(std::string_view regex) {
    std::string prefix;
    for (size_t at = regex.starts_with('^') ? 1 : 0; at < regex.size(); ++at) {
        if (regex[at] == '\\' && at + 1 < regex.size() && !is_alnum(regex[at + 1])) {
            prefix += regex[++at];
        } else if (!contains("\\^$|()[]{}*+?", regex.substr(at, 1))) {
            prefix += regex[at];
        } else {
            const bool repeats = contains("{*+?", regex.substr(at, 1)) && !prefix.empty();
            return prefix.substr(0, prefix.size() - (repeats ? 1 : 0));
        }
    }
    return prefix;
}

}  // namespace

std::string wildcard_expression(std::string_view wildcard) {
    std::string regex;
    while (!wildcard.empty()) {
        const size_t literal = std::min(wildcard.find_first_of("*?"), wildcard.size());
        regex += RE2::QuoteMeta({wildcard.data(), literal});
        if (literal < wildcard.size()) {
            regex += wildcard[literal] == '*' ? "(.*)" : ".";
        }
        wildcard.remove_prefix(std::min(literal + 1, wildcard.size()));
    }
    return regex;
}

struct Pattern::Compiled {
    // Most patterns of a long list are only ever matched through a PatternSet, so each is compiled
    // when it is first needed.
    class LazyRegex {
    public:
        template <class Expression>
        const RE2& get(Expression expression) {
            std::call_once(once_,
                           [&] { regex_ = std::make_unique<RE2>(expression(), quiet_options()); });
            return *regex_;
        }

    private:
        std::once_flag once_;
        std::unique_ptr<RE2> regex_;
    };

    LazyRegex whole;
    LazyRegex in_url;
};

Pattern::Pattern(std::string text, PatternOptions options, const Location& where)
    : text_(std::move(text)), options_(options) {
    if (options.syntax == Syntax::prefix) {
        return;
    }
    compiled_ = std::make_shared<Compiled>();
    if (options.syntax == Syntax::regex) {
        if (const RE2 checked(text_, quiet_options()); !checked.ok()) {
            where.reject("bad regular expression \"{}\": {}", text_, checked.error());
        }
    }
}

std::string Pattern::flags() const {
    return options_.ignore_case ? "(?is)" : "(?s)";
}

std::string Pattern::whole_expression() const {
    return flags() +
           (options_.syntax == Syntax::regex ? text_ : "^" + wildcard_expression(text_) + "$");
}

std::string Pattern::url_expression() const {
    if (options_.syntax == Syntax::prefix) {
        return flags() + (text_.starts_with('/') ? "^(?:file://)?" : "^") + RE2::QuoteMeta(text_);
    }
    if (options_.syntax == Syntax::regex) {
        return flags() + (text_.starts_with("^/") ? "^(?:file://)?" + text_.substr(1) : text_);
    }
    const auto meant =
        options_.denies && !options_.negated ? denial_expression(text_) : std::nullopt;
    return flags() + (meant ? *meant : anchored(text_));
}

bool Pattern::matches(std::string_view subject) const {
    if (compiled_) {
        const RE2& regex = compiled_->whole.get([&] { return whole_expression(); });
        return RE2::PartialMatch({subject.data(), subject.size()}, regex) != options_.negated;
    }
    const bool starts =
        options_.ignore_case ? starts_with_nocase(subject, text_) : subject.starts_with(text_);
    return starts != options_.negated;
}

bool Pattern::matches_url(std::string_view url) const {
    const auto fits = [&](std::string_view subject) {
        if (compiled_) {
            const RE2& regex = compiled_->in_url.get([&] { return url_expression(); });
            return RE2::PartialMatch({subject.data(), subject.size()}, regex);
        }
        constexpr std::string_view file = "file://";
        const bool as_path = subject.starts_with(file) && text_.starts_with('/');
        return matches(subject.substr(as_path ? file.size() : 0)) != options_.negated;
    };
    return (fits(url) || (contains(url, "%") && fits(percent_decoded(url)))) != options_.negated;
}

std::optional<std::string> Pattern::rewrite(std::string_view subject,
                                            std::string_view replacement) const {
    if (options_.negated || !matches(subject)) {
        return std::nullopt;
    }
    if (!compiled_) {
        return std::string(replacement).append(subject.substr(text_.size()));
    }

    const RE2& regex = compiled_->whole.get([&] { return whole_expression(); });
    std::array<re2::StringPiece, 10> groups;
    regex.Match({subject.data(), subject.size()}, 0, subject.size(), RE2::UNANCHORED, groups.data(),
                groups.size());
    std::string result;
    for (size_t at = 0; at < replacement.size(); ++at) {
        if (replacement[at] == '$' && at + 1 < replacement.size() &&
            is_digit(replacement[at + 1])) {
            groups.at(static_cast<size_t>(replacement[++at] - '0')).AppendToString(&result);
        } else {
            result += replacement[at];
        }
    }
    return result;
}

std::string Pattern::literal_prefix() const {
    if (options_.negated) {
        return {};
    }
    if (options_.syntax == Syntax::regex) {
        return regex_prefix(text_);
    }
    return options_.syntax == Syntax::prefix ? text_ : text_.substr(0, text_.find_first_of("*?"));
}

std::string Pattern::describe() const {
    return fmt::format("{}{}{}{}", options_.negated ? "NoMatch " : "",
                       options_.ignore_case ? "" : "NoCase ",
                       options_.syntax == Syntax::regex ? "Regex " : "", text_);
}

}  // namespace ds
