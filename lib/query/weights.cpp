#include "query/weights.hpp"

#include <ranges>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "query/query.hpp"

namespace ds {
namespace {

// Returns the number that the section has in mnoGoSearch's stock indexer.conf, or nothing.
std::optional<unsigned> stock_number(std::string_view section) {
    using Entry = std::pair<std::string_view, unsigned>;
    constexpr auto numbers = std::to_array<Entry>({
        {"body", 1},
        {"title", 2},
        {"meta.keywords", 3},
        {"meta.description", 4},
        {"url.file", 6},
        {"url.path", 7},
        {"url.host", 8},
        {"url.proto", 9},
        {"msg.from", 18},
        {"msg.to", 19},
        {"msg.subject", 20},
        {"mp3.song", 21},
        {"mp3.album", 22},
        {"mp3.artist", 23},
        {"mp3.year", 24},
    });
    const auto* found = std::ranges::find(numbers, section, &Entry::first);
    return found == numbers.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

double default_weight(std::string_view section) {
    if (section == "title") {
        return 3;
    }
    if (is_one_of(section, {"headings", "meta.description", "meta.keywords"})) {
        return 1.5;
    }
    if (section == "linktext") {
        return 2;
    }
    if (section == "url.path") {
        return 0.3;
    }
    const bool technical =
        is_one_of(section, {"margin", "page.defines", "meta.viewport", "meta.generator",
                            "meta.robots", "meta.googlebot", "meta.referrer", "meta.theme-color",
                            "meta.color-scheme", "meta.format-detection", "meta.og:type",
                            "meta.og:url", "meta.og:locale", "meta.twitter:card"}) ||
        (section.starts_with("meta.") &&
         (contains(section, "csrf") || contains(section, "verification") ||
          contains(section, ":image") || contains(section, "msapplication") ||
          contains(section, "mobile-web-app")));
    return technical ? 0 : 1;
}

void Weights::set_wf(std::string_view digits) {
    by_number_.clear();
    for (const char c : std::views::reverse(trim(digits))) {
        if (hex_value(c) >= 0) {
            by_number_.push_back(hex_value(c));
        } else if (c != '-' && c != '.') {
            fail("wf must have one hexadecimal digit for each section, such as F1, not \"{}\"",
                 digits);
        }
    }
}

void Weights::set(std::string_view assignments) {
    for (const std::string_view assignment : split(assignments, ",")) {
        const auto [name, value] = cut(assignment, '=');
        const double weight = to_number<double>(trim(value)).value_or(-1);
        const bool in_range = weight >= 0 && weight <= highest;
        if (trim(name).empty() || !in_range) {
            fail(
                "a weight must be a section name and a number from 0 to {}, such as title=4, not "
                "\"{}\"",
                highest, assignment);
        }
        by_name_.emplace_back(lowered(trim(name)), weight);
    }
}

void Weights::set_defaults(std::string_view assignments) {
    if (by_number_.empty()) {
        const auto given = std::ssize(by_name_);
        set(assignments);
        std::ranges::rotate(by_name_, by_name_.begin() + given);
    }
}

std::vector<std::string> Weights::names() const {
    const auto names = std::views::keys(by_name_);
    return {names.begin(), names.end()};
}

std::optional<double> Weights::of(std::string_view section, std::optional<unsigned> number,
                                  std::optional<unsigned> body_number) const {
    for (const auto& [name, weight] : std::views::reverse(by_name_)) {
        if (names_section(name, section)) {
            return weight;
        }
    }
    // Headings are part of the body, so their weight follows the body's weight.
    if (const auto body = section == "headings" && !number ? of("body", body_number, body_number)
                                                           : std::nullopt) {
        return *body * default_weight(section);
    }
    if (by_number_.empty()) {
        return std::nullopt;
    }
    if (const auto own = number ? number : stock_number(section)) {
        return digit_for(*own);
    }
    return digit_for(body_number.value_or(1)) * default_weight(section);
}

double Weights::digit_for(unsigned number) const {
    return number - 1 < by_number_.size() ? by_number_[number - 1] : 1;
}

}  // namespace ds
