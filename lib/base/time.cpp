#include "base/time.hpp"

#include <algorithm>
#include <array>
#include <ctime>

#include "base/strings.hpp"

namespace ds {
namespace {

// No tool calls setlocale(), so day and month names are the C locale's.
std::string format_utc(Time time, const char* format) {
    const std::tm parts = utc_parts(time);
    std::array<char, 64> text{};
    return {text.data(), std::strftime(text.data(), text.size(), format, &parts)};
}

}  // namespace

// This avoids gmtime_r(), which takes a lock and reads the local time zone's file.
std::tm utc_parts(Time time) {
    using namespace std::chrono;
    time = std::clamp<Time>(time, sys_days(year(1) / 1 / 1), sys_days(year(10000) / 1 / 1) - 1s);
    const sys_days day = floor<days>(time);
    const year_month_day date(day);
    const hh_mm_ss clock(time - day);
    return {.tm_sec = static_cast<int>(clock.seconds().count()),
            .tm_min = static_cast<int>(clock.minutes().count()),
            .tm_hour = static_cast<int>(clock.hours().count()),
            .tm_mday = static_cast<int>(unsigned{date.day()}),
            .tm_mon = static_cast<int>(unsigned{date.month()}) - 1,
            .tm_year = int{date.year()} - 1900,
            .tm_wday = static_cast<int>(weekday(day).c_encoding())};
}

Time now() {
    return std::chrono::floor<Seconds>(std::chrono::system_clock::now());
}

std::string format_rfc3339(Time time) {
    return format_utc(time, "%04Y-%m-%dT%H:%M:%SZ");
}

std::string format_http_date(Time time) {
    return format_utc(time, "%a, %d %b %04Y %H:%M:%S GMT");
}

std::string format_time_digits(Time time) {
    return format_utc(time, "%04Y%m%d%H%M%S");
}

std::optional<Time> parse_time_digits(std::string_view text) {
    constexpr size_t digits = 14;
    const std::string terminated(text);
    std::tm parts{};
    const char* rest = text.size() == digits && std::ranges::all_of(text, is_digit)
                           ? strptime(terminated.c_str(), "%4Y%2m%2d%2H%2M%2S", &parts)
                           : nullptr;
    return rest != nullptr && *rest == '\0' ? std::optional(from_unix(timegm(&parts)))
                                            : std::nullopt;
}

std::optional<Time> parse_http_date(std::string_view text) {
    const std::string terminated(text);
    for (const char* format : {"%a, %d %b %Y %T", "%A, %d-%b-%y %T", "%a %b %d %T %Y"}) {
        if (std::tm parts{};
            strptime(terminated.c_str(), format, &parts) != nullptr && parts.tm_year >= 0) {
            return from_unix(timegm(&parts));
        }
    }
    return std::nullopt;
}

std::optional<Time> parse_rfc3339(std::string_view text) {
    const std::string terminated(text);
    std::tm parts{};
    const char* rest = strptime(terminated.c_str(), "%Y-%m-%d", &parts);

    if (rest != nullptr && (to_lower(*rest) == 't' || *rest == ' ')) {
        rest = strptime(rest + 1, "%H:%M", &parts);
        if (rest != nullptr && *rest == ':') {
            rest = strptime(rest + 1, "%S", &parts);
        }
        while (rest != nullptr && (*rest == '.' || is_digit(*rest))) {
            ++rest;
        }
        if (rest != nullptr && *rest != '\0') {
            rest = *rest == 'z' ? rest + 1 : strptime(rest, "%z", &parts);
        }
    }
    if (rest == nullptr || *rest != '\0') {
        return std::nullopt;
    }
    const long offset = parts.tm_gmtoff;
    return from_unix(timegm(&parts) - offset);
}

}  // namespace ds
