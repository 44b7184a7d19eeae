// Represents times as whole seconds of UTC, and formats and parses them.
#pragma once

#include <chrono>
#include <ctime>
#include <optional>
#include <string>
#include <string_view>

namespace ds {

using Seconds = std::chrono::seconds;
using Time = std::chrono::sys_seconds;
using Clock = std::chrono::steady_clock;

Time now();

inline Time from_unix(int64_t seconds) {
    return Time(Seconds(seconds));
}

inline int64_t to_unix(Time time) {
    return time.time_since_epoch().count();
}

// A time outside the years 1 to 9999 counts as the nearest time within them.
std::tm utc_parts(Time time);

std::string format_rfc3339(Time time);
std::string format_http_date(Time time);
// Accepts all three date formats of RFC 9110, 5.6.7.
std::optional<Time> parse_http_date(std::string_view text);

// These two use the format YYYYMMDDHHMMSS.
std::string format_time_digits(Time time);
std::optional<Time> parse_time_digits(std::string_view text);

// Also accepts a date alone and a time without seconds, because sitemaps use both.
std::optional<Time> parse_rfc3339(std::string_view text);

}  // namespace ds
