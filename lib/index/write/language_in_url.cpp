#include "index/write/language_in_url.hpp"

#include <fmt/core.h>

#include "base/strings.hpp"
#include "text/language.hpp"

namespace ds {
namespace {

size_t end_of_word(std::string_view url, size_t at) {
    while (at < url.size() && (is_alnum(url[at]) || url[at] == '%')) {
        ++at;
    }
    return at;
}

// Returns where the region or script after a code ends, as in pt-BR or zh_Hans, or else `end`.
size_t end_of_region(std::string_view url, size_t end) {
    if (end >= url.size() || (url[end] != '-' && url[end] != '_')) {
        return end;
    }
    const std::string_view next = url.substr(end + 1, end_of_word(url, end + 1) - end - 1);
    const bool is_region = (next.size() == 2 && std::ranges::all_of(next, is_alpha)) ||
                           is_one_of(lowered(next), {"hans", "hant", "latn", "cyrl"});
    return is_region ? end + 1 + next.size() : end;
}

bool is_code(std::string_view url, size_t begin, size_t end, std::string_view language,
             bool is_declared) {
    const std::string_view word = url.substr(begin, 2);
    if (!language.empty() && language_code(word) == language) {
        return true;
    }
    const bool is_folder = url[begin - 1] == '/' && url.substr(end).starts_with('/');
    const bool has_region = end > begin + 2 && is_upper(url[end - 1]) && !is_upper(word[0]);
    return (is_folder && has_region) ||
           (!is_declared && is_one_of(word, {"da", "de", "en", "es", "fi", "fr", "ja", "ko", "nl",
                                             "pl", "pt", "ru", "sv", "tr", "zh"}));
}

}  // namespace

bool names_language(std::string_view url, std::string_view language) {
    return without_language(url, language, true) != without_language(url, "", true) ||
           contains(url, fmt::format("/{}-", language)) ||
           contains(url, fmt::format("/{}_", language));
}

std::string without_language(std::string_view url, std::string_view language, bool is_declared) {
    const size_t host = std::min(url.find("//"), url.size()) + 2;
    const size_t path = url.find('/', std::min(host, url.size()));
    std::string rest(url.substr(0, host));
    for (size_t at = host; at < url.size();) {
        size_t end = end_of_word(url, at);
        // Within the host only the first label can be a code. The last one names a country.
        const bool may_be = end == at + 2 && is_alpha(url[at]) && is_alpha(url[at + 1]) &&
                            (at == host || at > path);
        const size_t region = may_be ? end_of_region(url, end) : end;
        if (!may_be || !is_code(url, at, region, language, is_declared)) {
            end = std::max(end, at + 1);
            rest += url.substr(at, end - at);
        } else if (at == host) {
            rest += "www";
            end = region;
        } else if (rest.ends_with('/') && region < url.size()) {
            end = region + 1;
        } else {
            // The code goes with the mark before it, and with the name of its parameter.
            const size_t parameter = rest.ends_with('=') ? rest.find_last_of("?&;") : rest.npos;
            rest.resize(parameter != rest.npos ? parameter : rest.size() - 1);
            end = region;
            if (!contains(rest, "?") && url.substr(end).starts_with('&')) {
                rest += '?';
                ++end;
            }
        }
        at = end;
    }
    return rest;
}

}  // namespace ds
