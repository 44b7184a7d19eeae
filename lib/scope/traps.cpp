#include "scope/traps.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include "base/strings.hpp"
#include "scope/scope.hpp"

namespace ds {
namespace {

constexpr size_t most_equal_segments = 3;
constexpr size_t most_equal_parameters = 2;
constexpr size_t most_equal_names = 5;
constexpr size_t shortest_token = 8;

std::optional<std::string_view> repeated(std::vector<std::string_view> parts, size_t most) {
    std::ranges::sort(parts);
    for (size_t i = most; i < parts.size(); ++i) {
        if (parts[i] == parts[i - most]) {
            return parts[i];
        }
    }
    return std::nullopt;
}

bool is_token(std::string_view word) {
    return word.size() >= shortest_token && std::ranges::any_of(word, is_digit) &&
           std::ranges::all_of(word, is_alnum);
}

// A random token switches between letters and digits several times. Length alone is not enough,
// because an article's number may be long and may have letters before or after it.
bool looks_random(std::string_view word) {
    constexpr size_t shortest = 12;
    constexpr size_t fewest_changes = 3;
    size_t changes = 0;
    for (size_t at = 1; at < word.size(); ++at) {
        changes += is_digit(word[at]) != is_digit(word[at - 1]) ? 1 : 0;
    }
    return word.size() >= shortest && changes >= fewest_changes && is_token(word);
}

std::vector<std::string_view> names_of(std::vector<std::string_view> parameters) {
    for (std::string_view& parameter : parameters) {
        parameter = cut(parameter, '=').first;
    }
    return parameters;
}

}  // namespace

std::string url_pattern(std::string_view url) {
    const auto [place, query] = cut(url, '?');
    std::string pattern(origin_of(place));
    std::string_view path = place.substr(pattern.size());
    while (!path.empty()) {
        const auto length =
            static_cast<size_t>(std::ranges::find_if_not(path, is_alnum) - path.begin());
        const std::string_view word = path.substr(0, std::max<size_t>(length, 1));
        const auto digit = static_cast<size_t>(std::ranges::find_if(word, is_digit) - word.begin());
        if (digit == word.size()) {
            pattern += word;
        } else {
            // "page12" keeps its letters; "f3a9c0" is an id as a whole.
            pattern +=
                word.substr(0, std::ranges::all_of(word.substr(digit), is_digit) ? digit : 0);
            pattern += 'N';
        }
        path.remove_prefix(word.size());
    }
    std::vector<std::string_view> names = names_of(split(query, "&"));
    std::ranges::sort(names);
    names.erase(std::ranges::unique(names).begin(), names.end());
    char separator = '?';
    for (const std::string_view name : names) {
        pattern += fmt::format("{}{}=*", std::exchange(separator, '&'), name);
    }
    return pattern;
}

std::optional<std::string> find_growth(std::string_view url) {
    const auto [place, query] = cut(url, '?');
    const std::string_view path = place.substr(origin_of(place).size());
    if (const auto segment = repeated(split(path, "/"), most_equal_segments)) {
        return fmt::format("{}/ with \"/{}\" repeated in the path", origin_of(place), *segment);
    }
    if (contains(path, "////")) {
        return fmt::format("{}/ with \"/\" repeated in the path", origin_of(place));
    }
    const std::vector<std::string_view> parameters = split(query, "&");
    auto parameter = repeated(parameters, most_equal_parameters);
    parameter = parameter ? parameter : repeated(names_of(parameters), most_equal_names);
    if (parameter) {
        return fmt::format("{} with \"{}\" repeated in the query", place, *parameter);
    }
    if (url.size() > longest_followed_url) {
        return fmt::format("{}/ with more than {} bytes", origin_of(place), longest_followed_url);
    }
    return std::nullopt;
}

bool looks_like_calendar(std::string_view url) {
    static const RE2 dated(
        R"((?i)calendar|[?&](year|month|week|day|date)=|\b(19|2[01])\d\d[-/]\d\d?\b)");
    url.remove_prefix(origin_of(url).size());
    return RE2::PartialMatch({url.data(), url.size()}, dated);
}

bool has_token(std::string_view url) {
    return std::ranges::any_of(split(cut(url, '?').second, "&"), [](std::string_view parameter) {
        return std::ranges::any_of(split(cut(parameter, '=').second, "-_.,%"), looks_random);
    });
}

std::string place_of(std::string_view url) {
    std::string place(origin_of(url));
    for (const std::string_view name : split(cut(url, '?').first.substr(place.size()), "/;=()")) {
        place.append("/").append(is_token(name) ? "*" : name);
    }
    return place;
}

}  // namespace ds
