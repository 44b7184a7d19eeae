#include "config/duration.hpp"

#include "base/strings.hpp"

namespace ds {
namespace {

std::optional<int64_t> unit_seconds(char unit) {
    constexpr int64_t day = 86400;
    if (unit == 'M') {
        return 60;
    }
    switch (to_lower(unit)) {
    case 's':
        return 1;
    case 'h':
        return 3600;
    case 'd':
        return day;
    case 'm':
        return 30 * day;
    case 'y':
        return 365 * day;
    default:
        return std::nullopt;
    }
}

}  // namespace

std::optional<Seconds> parse_duration(std::string_view text) {
    constexpr int64_t longest = int64_t{200} * 365 * 86400;
    int64_t total = 0;
    bool first = true;
    for (text = trim(text); first || !text.empty(); first = false) {
        const int64_t sign = text.starts_with('-') ? -1 : 1;
        if (text.starts_with('-') || text.starts_with('+')) {
            text = trim(text.substr(1));
        }
        const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
        const auto count = to_number<uint32_t>(text.substr(0, digits));
        text = trim(text.substr(digits));

        // A bare number is seconds, but only when it stands alone.
        if (!count || (text.empty() && !first)) {
            return std::nullopt;
        }
        const auto unit = text.empty() ? 1 : unit_seconds(text.front());
        if (!unit) {
            return std::nullopt;
        }
        total += sign * *count * *unit;
        if (std::abs(total) > longest) {
            return std::nullopt;
        }
        text = trim(text.substr(text.empty() ? 0 : 1));
    }
    return Seconds(total);
}

}  // namespace ds
