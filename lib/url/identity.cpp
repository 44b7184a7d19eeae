#include "url/identity.hpp"

#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

template <class Change>
std::string with_each_segment(std::string_view path, Change change) {
    std::string out;
    while (!path.empty()) {
        const std::string_view segment = path.substr(1, path.find('/', 1) - 1);
        out += '/';
        out += change(segment);
        path.remove_prefix(1 + segment.size());
    }
    return out;
}

// Unlike lexically_normal() alone, this respects a symbolic link before "..".
Path absolute_path(std::string_view argument) {
    Path path;
    for (const Path& part : std::filesystem::absolute(argument)) {
        path = part == ".." ? std::filesystem::weakly_canonical(path / part) : path / part;
    }
    return path.lexically_normal();
}

bool is_folder(const Path& path) {
    std::error_code ignored;
    return std::filesystem::is_directory(path, ignored);
}

}  // namespace

Url normalised(Url url) {
    url.user.clear();
    url.password.clear();
    url.fragment.reset();

    if (url.host && url.path.empty() && traits_of(url.scheme + ":").is_network) {
        url.path = "/";
    }
    if (url.scheme == "file") {
        url.query.reset();
        if (contains(url.path, "%") || contains(url.path, "|")) {
            url.path = with_each_segment(url.path, [](std::string_view segment) {
                return percent_encoded(percent_decoded(segment), file_name_set);
            });
        }
    } else if (!url.opaque && contains(url.path, "%")) {
        url.path = with_plain_escapes(url.path);
    }
    return url;
}

std::optional<std::string> normalise(std::string_view text, const Url* base) {
    auto url = parse_url(text, base);
    if (!url) {
        return std::nullopt;
    }
    return normalised(std::move(*url)).text();
}

std::string identity_of(std::string_view key) {
    auto url = scheme_of(key) == Scheme::other ? std::nullopt : normalise(key);
    const size_t mark = std::min(without_message(key).size(), key.find(listing_mark));
    return url ? std::move(*url).append(key.substr(mark)) : std::string(key);
}

std::string url_spelling(std::string_view start) {
    const size_t query = std::min(start.find('?'), start.size());
    return with_plain_escapes(percent_encoded(start.substr(0, query), path_set)) +
           percent_encoded(start.substr(query), query_set);
}

std::string file_url(std::string_view path) {
    return "file://" + with_each_segment(path, [](std::string_view name) {
               return percent_encoded(name, file_name_set);
           });
}

std::optional<std::string> file_path(const Url& url) {
    bool possible = url.scheme == "file" && url.host == "";
    std::string path = with_each_segment(url.path, [&](std::string_view segment) {
        std::string name = percent_decoded(segment);
        possible = possible && name.find_first_of(std::string_view("/\0", 2)) == std::string::npos;
        return name;
    });
    return possible ? std::optional(std::move(path)) : std::nullopt;
}

std::string file_name(std::string_view url) {
    const std::string_view path = cut(without_message(url), '?').first;
    return valid_utf8(percent_decoded(path.substr(path.rfind('/') + 1)));
}

std::string url_from_argument(std::string_view argument) {
    if (argument.empty()) {
        fail("an empty argument is neither a URL nor a path");
    }
    if (scheme_of(argument) == Scheme::other && !contains(argument, "://")) {
        const Path path = absolute_path(argument);
        return file_url((is_folder(path) ? path / "" : path).native());
    }

    const auto parsed = parse_url(argument);
    if (!parsed) {
        fail("\"{}\" is not a valid URL", argument);
    }
    std::string url = identity_of(argument);
    if (!parsed->user.empty() || !parsed->password.empty()) {
        fail("{}: records never carry a login; give it with AuthBasic or Netrc instead", url);
    }
    const auto path = file_path(*parsed);
    return path && !url.ends_with('/') && is_folder(*path) ? url + "/" : url;
}

}  // namespace ds
