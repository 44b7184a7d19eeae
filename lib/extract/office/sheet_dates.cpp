#include "extract/office/sheet_dates.hpp"

#include <cmath>

#include "base/strings.hpp"

namespace ds {
namespace {

constexpr double days_until_year_10000 = 2'957'004;  // counted from 1904, the later epoch

// See ECMA-376, 18.8.30. Formats 27 to 36 and 50 to 81 are East Asian and Thai. Formats 46 and 79
// are left out because they are durations.
bool is_builtin_date_format(int id) {
    return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || id == 45 || id == 47 ||
           (id >= 50 && id <= 58) || (id >= 71 && id <= 81 && id != 79);
}

bool shows_date(std::string_view code) {
    while (!code.empty()) {
        const char letter = to_lower(code.front());
        code.remove_prefix(1);
        if (letter == '"') {
            code = cut(code, '"').second;
        } else if (letter == '[') {
            // Brackets hold a colour, a locale or a condition. The exceptions, such as [h], mark a
            // duration, which is not a date.
            if (is_one_of(lowered(cut(code, ']').first), {"h", "hh", "m", "mm", "s", "ss"})) {
                return false;
            }
            code = cut(code, ']').second;
        } else if (contains("\\_*", {&letter, 1})) {
            code.remove_prefix(code.empty() ? 0 : 1);
        } else if (contains("ymdhs", {&letter, 1})) {
            return true;
        }
    }
    return false;
}

}  // namespace

void SheetDates::start(std::string_view name) {
    const int format = to_number<int>(attribute("numFmtId")).value_or(0);
    if (name == "workbookPr" && is_one_of(attribute("date1904"), {"1", "true"})) {
        day_zero_ = std::chrono::sys_days(std::chrono::year(1904) / 1 / 1);
    } else if (name == "numFmt" && element(1) == "numFmts") {
        own_formats_[format] = shows_date(attribute("formatCode"));
    } else if (name == "xf" && element(1) == "cellXfs") {
        const auto own = own_formats_.find(format);
        date_styles_.push_back(own != own_formats_.end() ? own->second
                                                         : is_builtin_date_format(format));
    }
}

std::optional<std::string> SheetDates::spell(size_t style, std::string_view number) const {
    if (style >= date_styles_.size() || !date_styles_[style]) {
        return std::nullopt;
    }
    const double count = to_number<double>(number).value_or(-1);
    if (std::isnan(count) || count < 0 || count >= days_until_year_10000) {
        return std::nullopt;
    }

    constexpr Seconds day = std::chrono::days(1);
    const Seconds elapsed(std::llround(count * day.count()));
    const std::string whole = format_rfc3339(day_zero_ + elapsed);
    const auto [date, rest] = cut(whole, 'T');
    const std::string_view clock =
        cut(rest.ends_with(":00Z") ? rest.substr(0, 5) : rest, 'Z').first;
    if (elapsed < day) {
        return std::string(clock);
    }
    return clock == "00:00" ? std::string(date) : fmt::format("{} {}", date, clock);
}

}  // namespace ds
