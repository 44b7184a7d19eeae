#include "query/limit.hpp"

#include "text/language.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

using namespace std::chrono;

struct Period {
    Time from;
    Time until;
};

// Returns the numbers of a date in the order year, month, day. With dots, the day always comes
// before the month. With other marks, a date such as 03/04/2023 could mean two days, and stays as
// it is.
std::vector<std::string_view> year_first(std::string_view text) {
    std::vector<std::string_view> parts = split(text, "-/.");
    if (parts.size() < 2 || parts.front().size() == 4) {
        return parts;
    }
    const auto is_month = [](std::string_view part) { return to_number<unsigned>(part) <= 12U; };
    if (parts.size() == 3 && !contains(text, ".") && is_month(parts[0])) {
        if (is_month(parts[1]) && to_number<unsigned>(parts[0]) != to_number<unsigned>(parts[1])) {
            return parts;
        }
        std::swap(parts[0], parts[1]);
    }
    std::ranges::reverse(parts);
    return parts;
}

// Parses a year, a month, a day or an instant.
std::optional<Period> parse_period(std::string_view text) {
    if (contains(text, ":")) {
        const auto time = parse_rfc3339(text);
        return time ? std::optional(Period{*time, *time + Seconds(1)}) : std::nullopt;
    }

    const std::vector<std::string_view> parts = year_first(text);
    std::array<uint16_t, 3> numbers{0, 1, 1};
    if (parts.empty() || parts.size() > numbers.size() || parts[0].size() != 4) {
        return std::nullopt;
    }
    for (size_t i = 0; i < parts.size(); ++i) {
        numbers[i] = i > 0 && parts[i].size() > 2 ? 0 : to_number<uint16_t>(parts[i]).value_or(0);
    }
    const year_month_day first{year(numbers[0]), month(numbers[1]), day(numbers[2])};
    if (numbers[0] == 0 || !first.ok()) {
        return std::nullopt;
    }
    if (parts.size() == 3) {
        return Period{sys_days(first), sys_days(first) + days(1)};
    }
    return Period{sys_days(first), sys_days(first + months(parts.size() == 1 ? 12 : 1))};
}

std::optional<Limit> date_limit(std::string_view name, std::string_view value) {
    const size_t dots = name == "date" ? value.find("..") : std::string_view::npos;
    const std::string_view first = value.substr(0, dots);
    const std::string_view last = dots == std::string_view::npos ? value : value.substr(dots + 2);
    const Period always{Time::min(), Time::max()};
    const auto from = first.empty() ? always : parse_period(first);
    const auto to = last.empty() ? always : parse_period(last);
    if (!from || !to) {
        return std::nullopt;
    }

    Limit limit{.kind = Limit::Kind::date, .from = from->from, .until = to->until};
    if (name == "after") {
        limit.until = Time::max();
    } else if (name == "before") {
        limit.until = std::exchange(limit.from, Time::min());
    }
    return limit;
}

// People leave out the scheme, and a document's identity need not be a URL at all.
Limit url_limit(std::string_view value) {
    const std::string typed(value.substr(0, value.size() - (value.ends_with('*') ? 1 : 0)));
    Limit limit{.kind = Limit::Kind::url, .values = {typed}};
    const auto add = [&](const std::string& url) {
        if (const auto prefix = normalise(url)) {
            limit.values.push_back(*prefix);
        }
    };
    if (typed.starts_with('/')) {
        limit.values.push_back(file_url(typed));
    } else if (scheme_of(typed) != Scheme::other) {
        add(typed);
    } else {
        for (const char* scheme : {"http://", "https://", "ftp://"}) {
            add(scheme + typed);
        }
    }
    return limit;
}

std::string label_value(Facet facet, std::string_view value) {
    switch (facet) {
    case Facet::site:
        value.remove_prefix(std::min(value.find_first_not_of("*."), value.size()));
        return std::string(site_of(normalise("ftp://" + lowered(value)).value_or("")));
    case Facet::type:
        value.remove_prefix(value.starts_with('.') ? 1 : 0);
        return lowered(value.substr(0, value.find("/*")));
    case Facet::lang:
        return language_code(value);
    default:
        return std::string(value);
    }
}

// Whether the text equals `end`, or ends in the separator followed by `end`.
bool ends_in(std::string_view text, char separator, std::string_view end) {
    return text.ends_with(end) &&
           (text.size() == end.size() || text[text.size() - end.size() - 1] == separator);
}

std::string_view without_slash(std::string_view text) {
    return text.substr(0, text.find_last_not_of('/') + 1);
}

}  // namespace

bool Limit::admits_label(std::string_view label) const {
    const std::string_view value = values.front();
    if (exact) {
        return std::ranges::count(values, label) > 0;
    }
    switch (facet) {
    case Facet::site:
        return ends_in(label, '.', value) || ends_in(label.substr(0, label.rfind(':')), '.', value);
    case Facet::type:
        return ends_in(label, '/', value) || cut(label, '/').first == value;
    case Facet::lang:
        return label == value;
    default:
        return ends_in(without_slash(label), '/', without_slash(value));
    }
}

std::vector<std::string_view> values_admitting(Facet facet, std::string_view label) {
    std::vector<std::string_view> values{cut(label, '/').first};
    for (const std::string_view whole : {label, label.substr(0, label.rfind(':'))}) {
        values.push_back(whole);
        for (size_t at = 0; (at = whole.find_first_of("./", at)) != std::string_view::npos;) {
            values.push_back(whole.substr(++at));
        }
    }
    std::erase_if(values, [&](std::string_view value) {
        return value.empty() ||
               !Limit{.facet = facet, .values = {std::string(value)}}.admits_label(label);
    });
    return values;
}

std::string Limit::extension() const {
    const bool applies =
        kind == Kind::label && facet == Facet::type && !exact && !contains(values[0], "/");
    return applies ? "." + values[0] : "";
}

std::optional<Limit> parse_limit(std::string_view name, std::string_view value) {
    if (value.empty()) {
        return std::nullopt;
    }
    if (is_one_of(name, {"after", "before", "date"})) {
        return date_limit(name, value);
    }
    if (name == "url" || (name == "site" && contains(value, "/"))) {
        return url_limit(value);
    }

    const auto facet = facet_names.find(name);
    std::string label = facet ? label_value(*facet, value) : "";
    if (label.empty()) {
        return std::nullopt;
    }
    return Limit{.facet = *facet, .values = {std::move(label)}};
}

std::string_view site_of(std::string_view url) {
    const size_t slashes = url.find("://");
    if (slashes == std::string_view::npos || !traits_of(url).is_network) {
        return {};
    }
    url.remove_prefix(slashes + 3);
    return url.substr(0, url.find_first_of("/?"));
}

}  // namespace ds
