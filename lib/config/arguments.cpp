#include "config/arguments.hpp"

#include "config/duration.hpp"

namespace ds {

namespace {

// People put commas or semicolons between patterns, as in "*.log, *.bak" and "*.log;*.bak".
std::vector<std::string_view> items_of(std::string_view word, bool more_follow) {
    if (more_follow && (word.ends_with(',') || word.ends_with(';'))) {
        word.remove_suffix(1);
        if (word.empty()) {
            return {};
        }
    }
    std::vector<std::string_view> items;
    for (size_t at = 1; at < word.size(); ++at) {
        if ((word[at] == ',' || word[at] == ';') && word.starts_with("*.") &&
            word.substr(at + 1).starts_with("*.")) {
            items.push_back(word.substr(0, at));
            word.remove_prefix(std::exchange(at, 0) + 1);
        }
    }
    items.push_back(word);
    return items;
}

}  // namespace

void Arguments::reject(std::string_view problem) const {
    where().reject("{}; usage: {} {}", problem, directive_.name, usage_);
}

std::string Arguments::word() {
    if (rest_.empty()) {
        reject("an argument is missing");
    }
    std::string word = rest_.front();
    rest_ = rest_.subspan(1);
    return word;
}

bool Arguments::option(std::string_view keyword) {
    const bool present = left() > 1 && equals_nocase(rest_.front(), keyword);
    rest_ = rest_.subspan(present ? 1 : 0);
    return present;
}

bool Arguments::pattern_option(PatternOptions& options) {
    // Case and NoCase mean the opposite of what they seem to, as they do in indexer.conf.
    if (option("Case")) {
        options.ignore_case = true;
    } else if (option("NoCase")) {
        options.ignore_case = false;
    } else if (option("Match")) {
        options.negated = false;
    } else if (option("NoMatch")) {
        options.negated = true;
    } else if (option("String")) {
        options.syntax = Syntax::wildcard;
    } else if (option("Regex") || option("Regexp")) {
        options.syntax = Syntax::regex;
    } else if (option("Prefix")) {
        options.syntax = Syntax::prefix;
    } else {
        return false;
    }
    return true;
}

PatternOptions Arguments::pattern_options(Syntax syntax) {
    PatternOptions options{syntax};
    while (pattern_option(options)) {
    }
    return options;
}

std::vector<Pattern> Arguments::patterns(PatternOptions options) {
    std::vector<Pattern> patterns;
    do {
        const std::string text = word();
        const bool listed = options.syntax == Syntax::wildcard;
        for (const std::string_view one :
             listed ? items_of(text, left() > 0) : std::vector<std::string_view>{text}) {
            patterns.emplace_back(std::string(one), options, where());
        }
    } while (left() > 0);
    return patterns;
}

std::string Arguments::phrase() {
    std::string text = word();
    while (left() > 0) {
        text += " " + word();
    }
    return text;
}

bool Arguments::yes_or_no() {
    const std::string answer = lowered(word());
    if (!is_one_of(answer, {"yes", "on", "true", "1", "no", "off", "false", "0"})) {
        reject(fmt::format("\"{}\" is neither yes nor no", answer));
    }
    return is_one_of(answer, {"yes", "on", "true", "1"});
}

size_t Arguments::number(size_t least, size_t most) {
    const std::string text = word();
    const auto value = to_number<size_t>(text);
    if (!value || *value < least || *value > most) {
        reject(fmt::format("\"{}\" is not a whole number from {} to {}", text, least, most));
    }
    return *value;
}

size_t Arguments::size(size_t least, size_t most) {
    const std::string text = phrase();
    const auto value = parse_size(text);
    if (!value || *value < least || *value > most) {
        reject(fmt::format("\"{}\" is not a size from {} bytes to {}M", text, least, most >> 20));
    }
    return *value;
}

Seconds Arguments::duration(Seconds least, Seconds most) {
    const std::string text = phrase();
    const auto value = parse_duration(text);
    if (!value) {
        reject(fmt::format(
            "\"{}\" is not a time such as 90, 4h30M or 1y6m-15d (M is minutes, m is months)",
            text));
    }
    if (*value < least) {
        reject(fmt::format("the time must be at least {}s", least.count()));
    }
    if (*value > most) {
        reject(fmt::format("the time must be at most {}s", most.count()));
    }
    return *value;
}

Path Arguments::path() {
    const std::string text = left() > 0 ? word() : "";
    return text.empty() ? Path() : folder_ / text;
}

std::optional<Secret> Arguments::secret() {
    std::string text = left() > 0 ? word() : "";
    return text.empty() ? std::nullopt : std::optional(Secret{std::move(text), folder_, where()});
}

std::optional<Secret> Arguments::secret_phrase() {
    std::string text = left() > 0 ? phrase() : "";
    return text.empty() ? std::nullopt : std::optional(Secret{std::move(text), folder_, where()});
}

}  // namespace ds
