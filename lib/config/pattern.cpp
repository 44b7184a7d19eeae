#include "config/pattern.hpp"

#include <re2/re2.h>

#include <array>

#include "base/strings.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

std::string wildcard_to_regex(std::string_view wildcard) {
    std::string regex = "^";
    while (!wildcard.empty()) {
        const size_t literal = std::min(wildcard.find_first_of("*?"), wildcard.size());
        regex += RE2::QuoteMeta({wildcard.data(), literal});
        if (literal < wildcard.size()) {
            regex += wildcard[literal] == '*' ? "(.*)" : ".";
        }
        wildcard.remove_prefix(std::min(literal + 1, wildcard.size()));
    }
    return regex + "$";
}

// A dot counts as itself here, because that is how people write host names in expressions.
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

Pattern::Pattern(std::string text, PatternOptions options, const Location& where)
    : text_(std::move(text)), options_(options) {
    if (options.syntax == Syntax::prefix) {
        return;
    }
    RE2::Options flags;
    flags.set_log_errors(false);
    flags.set_dot_nl(true);
    flags.set_case_sensitive(!options.ignore_case);
    regex_ = std::make_shared<const RE2>(
        options.syntax == Syntax::regex ? text_ : wildcard_to_regex(text_), flags);
    if (!regex_->ok()) {
        where.reject("bad regular expression \"{}\": {}", text_, regex_->error());
    }
}

bool Pattern::matches(std::string_view subject) const {
    if (regex_) {
        return RE2::PartialMatch({subject.data(), subject.size()}, *regex_) != options_.negated;
    }
    const bool starts =
        options_.ignore_case ? starts_with_nocase(subject, text_) : subject.starts_with(text_);
    return starts != options_.negated;
}

bool Pattern::matches_url(std::string_view url) const {
    const auto fits = [&](std::string_view subject) {
        constexpr std::string_view file = "file://";
        const bool as_path =
            subject.starts_with(file) && (text_.starts_with('/') || text_.starts_with("^/"));
        return matches(subject.substr(as_path ? file.size() : 0)) != options_.negated;
    };
    return (fits(url) || (contains(url, "%") && fits(percent_decoded(url)))) != options_.negated;
}

std::optional<std::string> Pattern::rewrite(std::string_view subject,
                                            std::string_view replacement) const {
    if (options_.negated || !matches(subject)) {
        return std::nullopt;
    }
    if (!regex_) {
        return std::string(replacement).append(subject.substr(text_.size()));
    }

    std::array<re2::StringPiece, 10> groups;
    regex_->Match({subject.data(), subject.size()}, 0, subject.size(), RE2::UNANCHORED,
                  groups.data(), groups.size());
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
