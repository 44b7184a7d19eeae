#include "scope/fingerprint.hpp"

#include <cstring>

#include "base/hash.hpp"
#include "base/scan.hpp"
#include "scope/scope.hpp"
#include "scope/traps.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

struct Stretch {
    size_t begin;
    size_t end;
};

// Erases every stretch that `find` returns. find(text, at) returns the next stretch at or after
// `at`, or a stretch that begins at the end of the text if there is none.
template <class Find>
void erase_each(std::string& text, Find find) {
    size_t kept = 0;
    for (size_t at = 0; at < text.size();) {
        const Stretch stretch = find(std::string_view(text), at);
        if (kept != at) {
            std::memmove(text.data() + kept, text.data() + at, stretch.begin - at);
        }
        kept += stretch.begin - at;
        at = stretch.end;
    }
    text.resize(kept);
}

void erase_quotation(std::string& text, std::string_view path) {
    path.remove_suffix(path.ends_with('/') ? 1 : 0);
    // The leading slash is optional unless the path is one plain word. Without the slash, that word
    // may well be the subject of the page.
    path.remove_prefix(path.size() > 1 && path.find_first_of("/.?", 1) != path.npos ? 1 : 0);
    if (path.size() < 2) {
        return;
    }
    erase_each(text, [&](std::string_view all, size_t from) {
        for (size_t at = from; (at = find_text(all, path, at)) < all.size(); ++at) {
            const size_t end = at + path.size();
            if ((path.starts_with('/') || at == 0 || !is_alnum(all[at - 1])) &&
                (end == all.size() || !is_alnum(all[end]))) {
                return Stretch{at > from && all[at - 1] == '/' ? at - 1 : at,
                               all.substr(end).starts_with('/') ? end + 1 : end};
            }
        }
        return Stretch{all.size(), all.size()};
    });
}

void erase_numbers(std::string& text) {
    erase_each(text, [](std::string_view all, size_t from) {
        const size_t digit = find_any<'0', '1', '2', '3', '4', '5', '6', '7', '8', '9'>(all, from);
        Stretch word{digit, digit};
        while (digit < all.size() && word.begin > from && is_alnum(all[word.begin - 1])) {
            --word.begin;
        }
        while (word.end < all.size() && is_alnum(all[word.end])) {
            ++word.end;
        }
        return word;
    });
}

// Erases times of day, such as 08:30:15 and 08:30:15.250.
void erase_times(std::string& text) {
    erase_each(text, [](std::string_view all, size_t from) {
        for (size_t at = from + 2;
             at < all.size() && (at = find_any<':'>(all, at)) + 5 < all.size(); ++at) {
            if (all[at + 3] == ':' && is_digit(all[at - 1]) && is_digit(all[at + 1]) &&
                is_digit(all[at + 4])) {
                return Stretch{at - 2,
                               std::min(all.find_first_not_of("0123456789.", at + 4), all.size())};
            }
        }
        return Stretch{all.size(), all.size()};
    });
}

void erase_date_names(std::string& text) {
    static const std::vector<std::string_view> names = split(
        "january february march april may june july august september october november december "
        "monday tuesday wednesday thursday friday saturday sunday",
        " ");
    std::string rest;
    for (const std::string_view word : split(text, " ,.\n")) {
        const bool is_name = std::ranges::any_of(names, [&](std::string_view name) {
            return equals_nocase(word, name) || equals_nocase(word, name.substr(0, 3));
        });
        rest += is_name ? "" : word;
    }
    text = std::move(rest);
}

}  // namespace

Numbers numbers_for(std::string_view url) {
    const bool numbered = std::ranges::any_of(url.substr(origin_of(url).size()), is_digit);
    return !numbered || has_token(url) || looks_like_calendar(url) ? Numbers::ignore
                                                                   : Numbers::count;
}

Fingerprint fingerprint_of_text(std::string_view url, std::string_view title, std::string_view body,
                                Numbers numbers) {
    std::string text;
    text.reserve(title.size() + 1 + body.size());
    text.append(title).append("\n").append(body);

    const std::string_view target = url.substr(origin_of(url).size());
    for (const std::string_view path : {target, cut(target, '?').first}) {
        erase_quotation(text, path);
        if (contains(path, "%")) {
            erase_quotation(text, percent_decoded(path));
        }
        if (!contains(path, "?")) {
            break;
        }
    }
    numbers == Numbers::ignore ? erase_numbers(text) : erase_times(text);
    if (numbers == Numbers::ignore && std::ranges::any_of(target, is_digit) &&
        looks_like_calendar(url)) {
        erase_date_names(text);
    }
    return hash64(text) | 1;
}

Fingerprint fingerprint_of_links(std::string_view url, std::span<const Link> links) {
    const bool dated = looks_like_calendar(url);
    std::vector<std::string> names;
    for (const Link& link : links) {
        const std::string_view place = cut(link.url, '?').first;
        std::string& name =
            names.emplace_back(link.url.substr(place.rfind('/', place.size() - 2) + 1));
        if (dated || has_token(link.url)) {
            erase_numbers(name);
        }
    }
    // Equal names count once, so that calendar pages for months of different lengths hash alike.
    std::ranges::sort(names);
    names.erase(std::ranges::unique(names).begin(), names.end());
    return hash64(join(names, " ")) | 1;
}

std::optional<Fingerprint> fingerprint_of(std::string_view url, const Record& record,
                                          Numbers numbers) {
    if (record.fields && !first_value(*record.fields, "body").empty()) {
        return fingerprint_of_text(url, first_value(*record.fields, "title"),
                                   first_value(*record.fields, "body"), numbers);
    }
    const bool redirects = record.reason && record.reason->code == code::redirect;
    if (record.links && !record.links->empty() && !redirects) {
        return fingerprint_of_links(url, *record.links);
    }
    return std::nullopt;
}

}  // namespace ds
