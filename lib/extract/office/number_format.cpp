#include "extract/office/number_format.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "base/strings.hpp"
#include "base/utf8.hpp"

namespace ds {
namespace {

using Piece = NumberFormat::Piece;
using Section = NumberFormat::Section;

constexpr size_t longest_code = 255;
constexpr double days_until_year_10000 = 2'957'004;  // counted from 1904, the later epoch
constexpr double largest_exact = 1e15;

constexpr char digits_symbol = '0';
constexpr char general_symbol = 'g';
constexpr char condition_symbol = '<';
constexpr char era_symbol = 'r';
constexpr char half_day_symbol = 'a';
constexpr char minutes_symbol = 'n';

// Brackets hold elapsed time, a currency with a locale, a colour or a condition.
Piece bracketed(std::string_view inside) {
    if (is_one_of(lowered(inside), {"h", "hh", "m", "mm", "s", "ss"})) {
        return {static_cast<char>(to_lower(inside[0]) - 'a' + 'A'), std::string(inside)};
    }
    if (inside.find_first_of("<=>") == 0) {
        return {condition_symbol, std::string(inside)};
    }
    return {0, std::string(inside.starts_with('$') ? cut(inside.substr(1), '-').first : "")};
}

Piece take_piece(std::string_view& code) {
    const auto take = [&](size_t size) {
        const std::string_view taken = code.substr(0, size);
        code.remove_prefix(taken.size());
        return std::string(taken);
    };
    const auto take_character = [&] {
        size_t size = 0;
        if (!code.empty()) {
            next_code_point(code, size);
        }
        return take(size);
    };
    const char first = to_lower(code.front());
    if (first == '"' || first == '[') {
        const auto [inside, rest] = cut(code.substr(1), first == '"' ? '"' : ']');
        code = rest;
        return first == '"' ? Piece{0, std::string(inside)} : bracketed(inside);
    }
    if (first == '\\' || first == '_' || first == '*') {
        take(1);
        const std::string next = take_character();
        return {0, first == '\\' ? next : " "};
    }
    for (const auto& [word, symbol] : {std::pair<std::string_view, char>("general", general_symbol),
                                       {"@", general_symbol},
                                       {"am/pm", half_day_symbol},
                                       {"a/p", half_day_symbol},
                                       {"e+", 'e'},
                                       {"e-", 'e'}}) {
        if (starts_with_nocase(code, word)) {
            return {symbol, take(word.size())};
        }
    }
    if (first == 'g' || first == 'e') {
        return {era_symbol, take(1)};
    }
    if (contains("0#?", {&first, 1})) {
        return {digits_symbol, take(code.find_first_not_of("0#?"))};
    }
    if (contains("ymdhs", {&first, 1})) {
        return {first, take(code.find_first_not_of(code.front()))};
    }
    return {contains(".,%/", {&first, 1}) ? first : '\0', take_character()};
}

bool has_any(std::span<const Piece> pieces, std::string_view symbols) {
    return std::ranges::any_of(pieces, [&](const Piece& piece) {
        return contains(symbols, {&piece.symbol, 1});
    });
}

// An m stands for minutes after hours or before seconds, and for the month elsewhere.
void find_minutes(Section& section) {
    Piece* previous = nullptr;
    for (Piece& piece : section) {
        if (!is_alpha(piece.symbol)) {
            continue;
        }
        if (previous != nullptr && piece.symbol == 'm' && to_lower(previous->symbol) == 'h') {
            piece.symbol = minutes_symbol;
        } else if (previous != nullptr && piece.symbol == 's' && previous->symbol == 'm') {
            previous->symbol = minutes_symbol;
        }
        previous = &piece;
    }
}

bool meets(double value, std::string_view condition) {
    const size_t end = std::min(condition.find_first_not_of("<=>"), condition.size());
    const double limit = to_number<double>(condition.substr(end)).value_or(0);
    return contains(condition.substr(0, end), value < limit ? "<" : value > limit ? ">" : "=");
}

std::string named(std::string_view names, unsigned index, size_t letters) {
    return std::string(split(names, " ").at(index).substr(0, letters == 3 ? 3 : std::string::npos));
}

std::string date_piece(const Piece& piece, Time time, Seconds elapsed, bool has_half_days) {
    const auto day = std::chrono::floor<std::chrono::days>(time);
    const std::chrono::year_month_day date(day);
    const int64_t clock = (time - day).count();
    const size_t letters = piece.text.size();
    const auto padded = [&](int64_t number) {
        return fmt::format("{:0{}}", number, std::min<size_t>(letters, 2));
    };
    switch (piece.symbol) {
    case 'y':
        return letters > 2 ? std::to_string(int{date.year()})
                           : fmt::format("{:02}", int{date.year()} % 100);
    case 'm':
        return letters < 3 ? padded(unsigned{date.month()})
                           : named(
                                 "January February March April May June July August September "
                                 "October November December",
                                 unsigned{date.month()} - 1, letters);
    case 'd':
        return letters < 3 ? padded(unsigned{date.day()})
                           : named("Sunday Monday Tuesday Wednesday Thursday Friday Saturday",
                                   std::chrono::weekday(day).c_encoding(), letters);
    case 'h':
        return padded(has_half_days ? (clock / 3600 + 11) % 12 + 1 : clock / 3600);
    case minutes_symbol:
        return padded(clock / 60 % 60);
    case 's':
        return padded(clock % 60);
    case 'H':
        return padded(elapsed.count() / 3600);
    case 'M':
        return padded(elapsed.count() / 60);
    case 'S':
        return padded(elapsed.count());
    case half_day_symbol:
        return clock < 43'200 ? "AM" : "PM";
    default:
        return piece.text;
    }
}

std::string plain_date(Time time, Seconds elapsed) {
    const std::string whole = format_rfc3339(time);
    const auto [date, rest] = cut(whole, 'T');
    const std::string_view clock =
        cut(rest.ends_with(":00Z") ? rest.substr(0, 5) : rest, 'Z').first;
    if (elapsed < std::chrono::days(1)) {
        return std::string(clock);
    }
    return clock == "00:00" ? std::string(date) : fmt::format("{} {}", date, clock);
}

std::string places_in(std::span<const Piece> pieces) {
    std::string places;
    for (const Piece& piece : pieces) {
        places += piece.symbol == digits_symbol ? piece.text : "";
    }
    return places;
}

// Fills the places from the right. The leftmost takes all the digits that remain.
std::string whole_part(std::span<const Piece> pieces, std::string digits) {
    const std::string places = places_in(pieces);
    const size_t least = places.size() - std::min(places.find('0'), places.size());
    digits.insert(0, least - std::min(least, digits.size()), '0');
    for (size_t i = 1; i + 1 < pieces.size(); ++i) {
        if (pieces[i].symbol == ',' && pieces[i + 1].symbol == digits_symbol &&
            !contains(digits, ",")) {
            for (size_t end = digits.size(); end > 3; end -= 3) {
                digits.insert(end - 3, ",");
            }
        }
    }

    std::string text;
    for (size_t i = pieces.size(), places_left = places.size(); i-- > 0;) {
        if (pieces[i].symbol == digits_symbol) {
            places_left -= pieces[i].text.size();
            const size_t kept =
                places_left == 0 ? 0
                                 : digits.size() - std::min(digits.size(), pieces[i].text.size());
            text.insert(0, digits, kept);
            digits.resize(kept);
        } else if (pieces[i].symbol != ',') {
            text.insert(0, pieces[i].text);
        }
    }
    return text + digits;
}

std::string decimal_text(std::span<const Piece> pieces, double value) {
    const auto point =
        static_cast<size_t>(std::ranges::find(pieces, '.', &Piece::symbol) - pieces.begin());
    const std::string places = places_in(pieces.subspan(point));
    // A percent sign multiplies by 100, and each comma after the last place divides by 1,000.
    for (size_t i = 0; i < pieces.size(); ++i) {
        value *= pieces[i].symbol == '%' ? 100 : 1;
        value /= pieces[i].symbol == ',' && !has_any(pieces.subspan(i), "0") ? 1000 : 1;
    }
    // A spreadsheet rounds a half up, even if the binary number lies just below the half.
    const std::string rounded = fmt::format("{:.{}f}", value * (1 + 4e-16), places.size());
    auto [whole, fraction] = cut(rounded, '.');
    while (fraction.ends_with('0') && places[fraction.size() - 1] != '0') {
        fraction.remove_suffix(1);
    }

    std::string text = whole_part(pieces.first(point), std::string(whole == "0" ? "" : whole));
    for (const Piece& piece : pieces.subspan(point)) {
        const std::string_view digits =
            fraction.substr(0, piece.symbol == digits_symbol ? piece.text.size() : 0);
        text += piece.symbol == digits_symbol || piece.symbol == ',' ? digits : piece.text;
        fraction.remove_prefix(digits.size());
    }
    return text;
}

// Returns the denominator up to `largest` that comes nearest to `part`, which is from 0 to 1. The
// candidates are the convergents of its continued fraction.
double best_denominator(double part, double largest) {
    double below = 1;
    for (double previous = 0; part > 1e-9;) {
        const double next = std::floor(1 / part + 1e-9) * below + previous;
        if (next > largest) {
            break;
        }
        previous = std::exchange(below, next);
        part = 1 / part - std::floor(1 / part + 1e-9);
    }
    return below;
}

// `after` is the code after the slash, which is places or a fixed denominator.
std::string fraction_text(std::span<const Piece> after, double value) {
    std::string fixed;
    for (const Piece& piece : after) {
        fixed += piece.text;
    }
    const double part = value - std::floor(value);
    const double largest = std::pow(10, std::clamp<size_t>(places_in(after).size(), 1, 9)) - 1;
    const double below = to_number<double>(trim(fixed)).value_or(best_denominator(part, largest));
    const double above = std::round(part * below);
    if (above == 0 || above == below) {
        return fmt::format("{:.0f}", value);
    }
    return (value < 1 ? "" : fmt::format("{:.0f} ", std::floor(value))) +
           fmt::format("{:.0f}/{:.0f}", above, below);
}

std::string number_text(const Section& section, double value, std::string_view typed) {
    if (!has_any(section, "0")) {
        std::string text;
        for (const Piece& piece : section) {
            text += piece.symbol == general_symbol ? typed : piece.text;
        }
        return text;
    }
    if (const auto e = std::ranges::find(section, 'e', &Piece::symbol); e != section.end()) {
        const auto point = std::ranges::find(section.begin(), e, '.', &Piece::symbol);
        return fmt::format("{:.{}E}", value, places_in({point, e}).size());
    }
    const auto is_fraction = [](const Piece& slash, const Piece& below) {
        return slash.symbol == '/' && below.text.find_first_of("?123456789") == 0;
    };
    const auto slash = std::ranges::adjacent_find(section, is_fraction);
    return slash != section.end() ? fraction_text({slash + 1, section.end()}, value)
                                  : decimal_text(section, value);
}

}  // namespace

NumberFormat::NumberFormat(std::string_view code) : sections_(1) {
    for (code = code.empty() || code.size() > longest_code ? "General" : code; !code.empty();) {
        if (code.front() == ';') {
            code.remove_prefix(1);
            sections_.emplace_back();
        } else {
            sections_.back().push_back(take_piece(code));
        }
    }
    std::ranges::for_each(sections_, find_minutes);
}

// The formats that follow the reader's locale are written in the order of ISO 8601. Those from 27
// to 36 and from 50 to 81 are East Asian and Thai dates.
NumberFormat NumberFormat::built_in(int id) {
    static const std::map<int, std::string_view> codes{{1, "0"},
                                                       {2, "0.00"},
                                                       {3, "#,##0"},
                                                       {4, "#,##0.00"},
                                                       {9, "0%"},
                                                       {10, "0.00%"},
                                                       {11, "0.00E+00"},
                                                       {12, "# ?/?"},
                                                       {13, "# ?\?/??"},
                                                       {15, "d-mmm-yy"},
                                                       {16, "d-mmm"},
                                                       {17, "mmm-yy"},
                                                       {18, "h:mm AM/PM"},
                                                       {19, "h:mm:ss AM/PM"},
                                                       {20, "h:mm"},
                                                       {21, "h:mm:ss"},
                                                       {22, "yyyy-mm-dd hh:mm"},
                                                       {32, "h:mm"},
                                                       {33, "h:mm:ss"},
                                                       {37, "#,##0;(#,##0)"},
                                                       {38, "#,##0;(#,##0)"},
                                                       {39, "#,##0.00;(#,##0.00)"},
                                                       {40, "#,##0.00;(#,##0.00)"},
                                                       {45, "mm:ss"},
                                                       {46, "[h]:mm:ss"},
                                                       {47, "mm:ss.0"},
                                                       {48, "0.0E+0"},
                                                       {79, "[h]:mm:ss"}};
    if (const auto found = codes.find(id); found != codes.end()) {
        return NumberFormat(found->second);
    }
    const bool is_date =
        id == 14 || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) || (id >= 71 && id <= 81);
    return NumberFormat(is_date ? "yyyy-mm-dd" : "General");
}

size_t NumberFormat::section_for(double value) const {
    const auto condition_of = [](const Section& section) {
        const auto found = std::ranges::find(section, condition_symbol, &Piece::symbol);
        return found == section.end() ? std::string_view() : found->text;
    };
    if (condition_of(sections_[0]).empty()) {
        return value < 0 && sections_.size() > 1 ? 1 : value == 0 && sections_.size() > 2 ? 2 : 0;
    }
    size_t which = 0;
    while (which + 1 < sections_.size() && !condition_of(sections_[which]).empty() &&
           !meets(value, condition_of(sections_[which]))) {
        ++which;
    }
    return which;
}

std::string NumberFormat::show_text(std::string_view text) const {
    const Section& last = sections_.back();
    return std::ranges::count(last, "@", &Piece::text) == 1 ? number_text(last, 0, text)
                                                            : std::string(text);
}

ShownNumber NumberFormat::show(std::string_view stored, Time day_zero) const {
    const double value = to_number<double>(stored).value_or(NAN);
    // Excel shows 15 digits but stores 17, so that 19.99 is 19.989999999999998 in the file.
    const std::string typed = contains(stored, ".") && !std::isnan(value)
                                  ? fmt::format("{:.15g}", value)
                                  : std::string(stored);
    const size_t which = section_for(value);
    Section section = sections_[which];
    const bool has_condition = std::erase_if(section, [](const Piece& piece) {
                                   return piece.symbol == condition_symbol;
                               }) > 0;
    const bool is_date = has_any(section, "ymdhnsHMS");
    if (std::isnan(value) || std::abs(value) >= (is_date ? days_until_year_10000 : largest_exact) ||
        (is_date && value < 0)) {
        return {typed, typed};
    }
    if (!is_date) {
        const std::string_view size = std::string_view(typed).substr(value < 0 ? 1 : 0);
        const std::string text = number_text(section, std::abs(value), size);
        const bool is_signed = value < 0 && (which != 1 || has_condition) &&
                               text.find_first_of("123456789") != text.npos;
        return {(is_signed ? "-" : "") + text, typed};
    }

    const double seconds = value * Seconds(std::chrono::days(1)).count();
    const Seconds elapsed(has_any(section, "0") ? std::llround(seconds * 1000) / 1000
                                                : std::llround(seconds));
    ShownNumber number{"",
                       has_any(section, "HMS") ? typed : plain_date(day_zero + elapsed, elapsed)};
    if (has_any(section, {&era_symbol, 1})) {
        return {number.plain, number.plain};
    }
    const bool has_half_days = has_any(section, {&half_day_symbol, 1});
    for (const Piece& piece : section) {
        number.shown += piece.symbol == digits_symbol
                            ? fmt::format("{:03}", std::llround(seconds * 1000) % 1000)
                                  .substr(0, piece.text.size())
                            : date_piece(piece, day_zero + elapsed, elapsed, has_half_days);
    }
    return number;
}

}  // namespace ds
