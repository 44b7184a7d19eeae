#include "source/ftp/listing_lines.hpp"

#include <array>

#include "base/strings.hpp"

namespace ds {
namespace {

using namespace std::chrono;
using FileKind = ListedFile::Kind;
using Precision = ListedFile::Precision;

// Enough for the mode, link count, owner, group, device numbers and date, even if the owner and the
// group contain spaces.
constexpr size_t most_columns = 14;

// Splits off the first words of a line. An index past the last word gives an empty string.
class Columns {
public:
    explicit Columns(std::string_view line) : line_(line) {
        for (size_t at = 0;
             count_ < words_.size() && (at = line.find_first_not_of(" \t", at)) != line.npos;
             ++count_) {
            words_[count_] = line.substr(at, line.find_first_of(" \t", at) - at);
            at += words_[count_].size();
        }
    }

    size_t size() const { return count_; }
    std::string_view operator[](size_t i) const { return i < count_ ? words_[i] : ""; }

    // Returns the rest of the line after column `i` and one space. Further spaces belong to the
    // name.
    std::string_view after(size_t i) const {
        return line_.substr(
            std::min(static_cast<size_t>(words_[i].end() - line_.begin()) + 1, line_.size()));
    }

private:
    std::string_view line_;
    std::array<std::string_view, most_columns> words_;
    size_t count_ = 0;
};

int number_at(std::string_view text, size_t at, size_t size) {
    return at + size <= text.size()
               ? to_number<uint16_t>(text.substr(at, size)).value_or(UINT16_MAX)
               : UINT16_MAX;
}

std::optional<sys_days> day_of(int y, int m, int d) {
    const year_month_day date{year(y), month(static_cast<unsigned>(m)),
                              day(static_cast<unsigned>(d))};
    return y < 10'000 && m <= 12 && d <= 31 && date.ok() ? std::optional(sys_days(date))
                                                         : std::nullopt;
}

// Parses H:MM or HH:MM, and ignores whatever follows.
std::optional<minutes> time_of_day(std::string_view text) {
    const size_t colon = text.find(':');
    const int hour = colon <= 2 ? number_at(text, 0, colon) : UINT16_MAX;
    return hour < 24 && number_at(text, colon + 1, 2) < 60
               ? std::optional(hours(hour) + minutes(number_at(text, colon + 1, 2)))
               : std::nullopt;
}

int month_number(std::string_view name) {
    constexpr std::string_view names = "janfebmaraprmayjunjulaugsepoctnovdec";
    const size_t at = name.size() == 3 ? find_nocase(names, name) : names.npos;
    return at != names.npos && at % 3 == 0 ? static_cast<int>(at / 3 + 1) : 0;
}

// Returns the latest date with this month and day that is not after tomorrow. In the server's time
// zone it may be tomorrow already.
std::optional<sys_days> implied_day(int m, int d, Time today) {
    constexpr int years_between_leap_days = 8;
    const sys_days latest = floor<days>(today) + days(1);
    const int this_year = static_cast<int>(year_month_day(latest).year());
    for (int y = this_year; y >= this_year - years_between_leap_days; --y) {
        if (const auto date = day_of(y, m, d); date && *date <= latest) {
            return date;
        }
    }
    return std::nullopt;
}

size_t read_iso_date(const Columns& words, size_t at, ListedFile& file) {
    const std::string_view iso = words[at];
    const auto date = day_of(number_at(iso, 0, 4), number_at(iso, 5, 2), number_at(iso, 8, 2));
    const auto clock = time_of_day(words[at + 1]);
    file.time = date ? std::optional<Time>(*date + clock.value_or(minutes(0))) : std::nullopt;
    file.precision = clock ? Precision::minute : Precision::day;
    const bool zoned = words[at + 1].size() > 5 && words[at + 2].size() == 5 &&
                       contains("+-", words[at + 2].substr(0, 1));
    return date ? at + (clock ? 1 : 0) + (zoned ? 1 : 0) : 0;
}

// Reads a date that starts at column `at`. Returns its last column, or 0 if there is no date.
size_t read_date(const Columns& words, size_t at, Time today, ListedFile& file) {
    if (words[at].size() == 10 && words[at][4] == '-') {
        return read_iso_date(words, at, file);
    }

    const bool day_first = month_number(words[at]) == 0;
    const int m = month_number(words[at + (day_first ? 1 : 0)]);
    const int d = to_number<uint16_t>(words[at + (day_first ? 0 : 1)]).value_or(0);
    const auto clock = time_of_day(words[at + 2]);
    const auto date = m == 0                      ? std::nullopt
                      : clock                     ? implied_day(m, d, today)
                      : words[at + 2].size() == 4 ? day_of(number_at(words[at + 2], 0, 4), m, d)
                                                  : std::nullopt;
    file.time = date ? std::optional<Time>(*date + clock.value_or(minutes(0))) : std::nullopt;
    file.precision = clock ? Precision::minute : Precision::day;
    return date ? at + 2 : 0;
}

std::optional<ListedFile> parse_unix_line(const Columns& words, Time today) {
    constexpr size_t mode_size = 10;
    const std::string_view mode = words[0].substr(0, mode_size);
    if (mode.size() < mode_size || !contains("-dlbcpsD", mode.substr(0, 1)) ||
        mode.find_first_not_of("-rwxsStTlL", 1) != mode.npos) {
        return std::nullopt;
    }
    ListedFile file{.kind = mode[0] == '-'   ? FileKind::file
                            : mode[0] == 'd' ? FileKind::folder
                            : mode[0] == 'l' ? FileKind::link
                                             : FileKind::other,
                    .mode = mode};
    for (size_t at = 2; at + 1 < words.size(); ++at) {
        const std::string_view before = words[at - 1];
        // A date must follow a digit of the size, because an owner can be named "may". Only the
        // last character is checked, because a long group name can run into the size.
        if (!is_digit(before.back()) || (at == 2 && words[0].size() <= mode_size + 1)) {
            continue;
        }
        if (const size_t last = read_date(words, at, today, file); last != 0) {
            const bool device = file.kind == FileKind::other;
            file.size =
                device
                    ? 0
                    : to_number<size_t>(before.substr(before.find_last_not_of("0123456789") + 1));
            file.name = words.after(last);
            file.name = file.name.substr(
                0, file.kind == FileKind::link ? file.name.find(" -> ") : file.name.npos);
            return file.name.empty() ? std::nullopt : std::optional(file);
        }
    }
    return std::nullopt;
}

// Parses a line such as "01-31-30  08:00AM  <DIR>  name".
std::optional<ListedFile> parse_dos_line(const Columns& words) {
    constexpr int first_short_year = 70;
    const std::string_view text = words[0];
    int y = number_at(text, 6, text.size() == 10 ? 4 : 2);
    y += y < first_short_year ? 2000 : y < 100 ? 1900 : 0;
    const auto date = text.size() == 8 || text.size() == 10
                          ? day_of(y, number_at(text, 0, 2), number_at(text, 3, 2))
                          : std::nullopt;
    auto clock = time_of_day(words[1]);
    const size_t third = is_one_of(words[2], {"AM", "PM"}) ? 3 : 2;
    if (!date || !clock || words.size() < third + 2) {
        return std::nullopt;
    }
    if (const std::string_view half = words[third - 1]; half.ends_with('M')) {
        *clock = *clock % hours(12) + hours(half.ends_with("PM") ? 12 : 0);
    }

    const bool folder = words[third].starts_with('<');
    const auto size = folder ? 0 : to_number<size_t>(replaced(words[third], ",", ""));
    if (!size) {
        return std::nullopt;
    }
    return ListedFile{folder ? FileKind::folder : FileKind::file,
                      trim(words.after(third)),
                      "",
                      size,
                      *date + *clock,
                      Precision::minute};
}

}  // namespace

std::optional<ListedFile> parse_mlsd_line(std::string_view line) {
    const size_t end = line.find("; ");
    if (end == line.npos || end + 2 == line.size()) {
        return std::nullopt;
    }
    ListedFile file{.name = line.substr(end + 2)};
    for (const std::string_view fact : split(line.substr(0, end), ";")) {
        const auto [given, value] = cut(fact, '=');
        const std::string name = lowered(given);
        if (name == "type") {
            const std::string type = lowered(value);
            file.kind = type == "file"           ? FileKind::file
                        : type == "dir"          ? FileKind::folder
                        : contains(type, "link") ? FileKind::link
                                                 : FileKind::other;
        } else if (name == "size") {
            file.size = to_number<size_t>(value);
        } else if (name == "modify") {
            file.time = parse_time_digits(cut(value, '.').first);
        } else if (name == "unique") {
            file.unique = value;
        }
    }
    return file;
}

std::optional<ListedFile> parse_list_line(std::string_view line, Time today) {
    const Columns words(line);
    if (words.size() < 4) {
        return std::nullopt;
    }
    return is_digit(words[0].front()) ? parse_dos_line(words) : parse_unix_line(words, today);
}

}  // namespace ds
