#include "url/wildcard.hpp"

#include "base/strings.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

bool names_path(std::string_view text, const Path& folder) {
    std::error_code ignored;
    return text.starts_with('/') || std::filesystem::exists(folder / cut(text, '/').first, ignored);
}

}  // namespace

std::string typed_url(std::string_view text, const Path& folder) {
    const bool is_url =
        contains(text, "://") || scheme_of(text) != Scheme::other || text.starts_with(R"(\\)");
    if (!is_url && !text.starts_with('*')) {
        return names_path(text, folder) ? url_from_argument((folder / text).native())
                                        : std::string(text);
    }
    const std::string_view start = cut(text, '*').first;
    if (start.size() == text.size() || start.starts_with('\\') ||
        origin_of(start).size() < start.size()) {
        return url_from_argument(text);
    }
    return replaced(url_spelling(text), "%23member=", member_mark);
}

// Each piece between two stars is taken at its first place, which never spoils a later match.
bool matches_wildcard(std::string_view wildcard, std::string_view url) {
    const size_t first = wildcard.find('*');
    if (first == wildcard.npos) {
        return equals_nocase(wildcard, url);
    }
    const std::string_view end = wildcard.substr(wildcard.rfind('*') + 1);
    if (url.size() < first + end.size() || !starts_with_nocase(url, wildcard.substr(0, first)) ||
        !equals_nocase(url.substr(url.size() - end.size()), end)) {
        return false;
    }

    url = url.substr(first, url.size() - first - end.size());
    for (std::string_view rest = wildcard.substr(first + 1); contains(rest, "*");
         rest = cut(rest, '*').second) {
        const std::string_view piece = cut(rest, '*').first;
        const size_t at = piece.empty() ? 0 : find_nocase(url, piece);
        if (at == url.npos) {
            return false;
        }
        url.remove_prefix(at + piece.size());
    }
    return true;
}

}  // namespace ds
