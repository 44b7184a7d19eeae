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

// People write the name of a member without escapes.
std::string spelled_parts(std::string_view marks) {
    std::string spelled;
    while (!marks.empty()) {
        const std::string_view part = marks.substr(0, 1 + without_part(marks.substr(1)).size());
        spelled = part.starts_with(member_mark)
                      ? member_url(spelled, percent_decoded(part.substr(member_mark.size())))
                      : spelled.append(part);
        marks.remove_prefix(part.size());
    }
    return spelled;
}

// Returns the URL for a path as Windows writes it, such as \\server\share\folder\file.
std::string share_url(std::string_view path) {
    std::string url = "smb:/";
    for (const std::string_view name : split(path, "\\/")) {
        url += '/' + percent_encoded(name, file_name_set);
    }
    return path.ends_with('\\') ? url + '/' : url;
}

}  // namespace

std::string member_url(std::string_view archive, std::string_view name) {
    static constexpr EncodeSet member_set(" \"#<>?^`{}%\\|");
    return fmt::format("{}{}{}", archive, member_mark, percent_encoded(name, member_set));
}

std::vector<std::string> member_names(std::string_view url) {
    std::vector<std::string> names;
    for (const std::string_view part : split(url.substr(without_part(url).size()), "#")) {
        if (part.starts_with(member_mark.substr(1))) {
            names.push_back(percent_decoded(cut(part, '=').second));
        }
    }
    return names;
}

Url normalised(Url url) {
    url.user.clear();
    url.password.clear();
    url.fragment.reset();

    if (url.host && url.path.empty() && traits_of(url.scheme + ":").is_network) {
        url.path = "/";
    }
    if (traits_of(url.scheme + ":").is_file_tree) {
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
    const size_t mark = std::min(without_part(key).size(), key.find(listing_mark));
    return url ? std::move(*url).append(spelled_parts(key.substr(mark))) : std::string(key);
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
    const std::vector<std::string> members = member_names(url);
    const std::string_view path =
        members.empty() ? cut(without_part(url), '?').first : members.back();
    const std::string_view name = path.substr(path.rfind('/') + 1);
    return valid_utf8(members.empty() ? percent_decoded(name) : name);
}

std::string url_from_argument(std::string_view argument) {
    if (argument.empty()) {
        fail("an empty argument is neither a URL nor a path");
    }
    if (argument.starts_with(R"(\\)")) {
        return url_from_argument(share_url(argument));
    }
    if (scheme_of(argument) == Scheme::other && !contains(argument, "://")) {
        std::error_code ignored;
        if (const std::string_view whole = without_part(argument);
            whole != argument && !std::filesystem::exists(argument, ignored)) {
            return url_from_argument(whole) + spelled_parts(argument.substr(whole.size()));
        }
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
    const bool is_share = protocol_of(url) == Protocol::smb && parsed->path.rfind('/') == 0;
    return !url.ends_with('/') && (is_share || (path && is_folder(*path))) ? url + "/" : url;
}

std::string url_section(std::string_view url, std::string_view section) {
    const std::optional<Url> parsed = parse_url(url);
    if (!parsed) {
        return {};
    }
    if (section == "url.path") {
        return valid_utf8(percent_decoded(parsed->path.substr(0, parsed->path.rfind('/') + 1)));
    }
    return section == "url.proto"  ? parsed->scheme
           : section == "url.host" ? parsed->host.value_or("")
           : section == "url.file" ? file_name(url)
                                   : "";
}

}  // namespace ds
