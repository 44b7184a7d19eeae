#include "scope/session_ids.hpp"

namespace ds {
namespace {

constexpr size_t shortest_session_id = 16;

// Returns true if the value looks randomly generated, unlike a row of words such as
// keynote-2024-opening. A UUID passes, because its last group has twelve characters.
bool looks_drawn(std::string_view value) {
    constexpr size_t shortest_run = 12;
    return value.size() >= shortest_session_id &&
           std::ranges::any_of(split(value, "-_.+%"), [](std::string_view run) {
               return run.size() >= shortest_run && std::ranges::any_of(run, is_digit);
           });
}

bool is_session_id(std::string_view parameter, const SourceSettings& settings, Suspicion least) {
    const auto [given, value] = cut(parameter, '=');
    const std::string name = lowered(given);
    if (std::ranges::count(settings.kept_parameters, name) > 0) {
        return false;
    }
    if (std::ranges::count(settings.dropped_parameters, name) > 0 ||
        is_one_of(name, {"phpsessid", "jsessionid", "cfid", "cftoken", "oscsid", "zenid"}) ||
        name.starts_with("aspsessionid")) {
        return true;
    }
    // These names could also identify a story or a conference session, so the value decides.
    return least == Suspicion::likely &&
           is_one_of(name, {"sid", "sess", "sessid", "session", "sessionid", "session_id"}) &&
           looks_drawn(value);
}

}  // namespace

std::string without_session_id(std::string_view url, const SourceSettings& settings,
                               Suspicion least) {
    const auto is_dropped = [&](std::string_view one) {
        return is_session_id(one, settings, least);
    };
    const auto [place, query] = cut(url, '?');
    std::string result(place);
    if (const size_t start = find_nocase(place, ";jsessionid=");
        start < place.size() && is_dropped("jsessionid")) {
        result.erase(start, place.find_first_of("/;", start + 1) - start);
    }

    const std::vector<std::string_view> parameters = split(query, "&");
    if (std::ranges::none_of(parameters, is_dropped)) {
        return result.append(url.substr(place.size()));
    }
    char separator = '?';
    for (const std::string_view parameter : parameters) {
        if (!is_dropped(parameter)) {
            result += std::exchange(separator, '&');
            result += parameter;
        }
    }
    return result;
}

}  // namespace ds
