#include "bridge/feed.hpp"

#include "base/utf8.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

constexpr size_t date_digits = 14;
constexpr size_t quoted_bytes = 80;

}  // namespace

std::optional<FeedEntry> parse_feed_line(std::string_view line) {
    line = trim(without_bom(line));
    if (line.empty()) {
        return std::nullopt;
    }
    const auto reject = [&](std::string_view problem) {
        fail("{}: \"{}\"", problem, utf8_prefix(line, quoted_bytes));
    };
    if (contains(line, std::string_view("\0", 1))) {
        fail("it has a NUL byte, so the feed is UTF-16 or is not text");
    }
    if (!contains("+-=", line.substr(0, 1))) {
        reject(line.starts_with('<') ? "this is HTML, perhaps an error page, and not a feed"
                                     : "it does not start with +, - or =");
    }
    if (!contains(line, "\x01")) {
        reject("it is cut short, or lacks the byte 0x01 between URL and date");
    }

    const auto [address, date] = cut(line.substr(1), '\x01');
    std::string digits(date);
    std::erase_if(digits, [](char c) { return contains("-: ", {&c, 1}); });
    // Bridges append the time 000000 to a date from their database. If the date is NULL, only the
    // time is left.
    const bool undated = digits == "000000";
    if (!undated && (digits.size() != date_digits || !std::ranges::all_of(digits, is_digit))) {
        reject("it is cut short, or its date is not YYYYMMDDHHMMSS");
    }
    const auto url =
        scheme_of(trim(address)) == Scheme::other ? std::nullopt : normalise(trim(address));
    if (!url) {
        reject("it has no URL that ds can fetch");
    }
    return FeedEntry{.url = url.value_or(""),
                     .op = line.front() == '-' ? Op::remove : Op::put,
                     .time = undated ? std::nullopt : parse_time_digits(digits)};
}

Record record_for(const FeedEntry& entry) {
    return {.url = entry.url,
            .op = entry.op,
            .ticket = entry.id == 0 ? "" : ticket_for(entry),
            .kind = PageKind::changed,
            .modified = entry.time};
}

}  // namespace ds
