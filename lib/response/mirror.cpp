#include "response/mirror.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/bytes.hpp"
#include "base/hash.hpp"
#include "scope/scope.hpp"

namespace ds {
namespace {

constexpr size_t longest_name = 200;
constexpr size_t longest_path = 2000;
constexpr size_t longest_headers = size_t{1} << 20;
constexpr std::string_view deferred_signature = "ds deferred mirror copy, format 1\n";
constexpr std::string_view body_ending = ".body";
constexpr std::string_view header_ending = ".header";

// Turns part of a URL into a file name. A percent sign that starts no escape is doubled, so that
// marks such as "%_" and "%dir" cannot clash with the text of a URL.
std::string escaped(std::string_view text) {
    std::string name;
    for (size_t at = 0; at < text.size(); ++at) {
        const bool escape =
            at + 2 < text.size() && hex_value(text[at + 1]) >= 0 && hex_value(text[at + 2]) >= 0;
        if (text[at] == '/') {
            name += "%_";
        } else {
            name.append(text[at] == '%' && !escape ? 2 : 1, text[at]);
        }
    }
    return name.size() <= longest_name ? name
                                       : name.substr(0, longest_name / 2) + "%~" + digest_of(text);
}

std::string folder_name(std::string_view segment) {
    const bool reserved = is_one_of(segment, {"", ".", ".."}) || segment.ends_with(body_ending) ||
                          segment.ends_with(header_ending) ||
                          segment.ends_with(NewFile::temporary_suffix);
    return escaped(segment) + (reserved ? "%dir" : "");
}

struct MirrorFiles {
    Path body;
    Path header;
};

// If no root is set for headers, they go beside the bodies, and are kept only for responses that
// have no body.
MirrorFiles files_of(const MirrorSettings& mirror, std::string_view url) {
    const std::string name = mirror_name(url);
    const Path& headers = mirror.headers_root.empty() ? mirror.root : mirror.headers_root;
    return {mirror.root / (name + std::string(body_ending)),
            headers / (name + std::string(header_ending))};
}

std::optional<std::string> read_if_fresh(const Path& path, Seconds period, size_t limit) {
    const Fd file(open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_CLOEXEC));
    struct stat facts {};
    if (!file || fstat(file.get(), &facts) != 0 || now() - from_unix(facts.st_mtime) >= period) {
        return std::nullopt;
    }
    return read_up_to(file.get(), limit);
}

std::string header_text(const Response& response) {
    std::string text = fmt::format("HTTP/1.1 {}\r\n", response.status);
    for (const Field& header : response.headers) {
        // The body is stored decoded, so the headers about its encoding are dropped. A body that
        // may be incomplete loses its validators, so that it is never taken for up to date.
        if (!is_one_of(header.name, {"content-encoding", "content-length", "transfer-encoding"}) &&
            !(response.open_ended && is_one_of(header.name, {"etag", "last-modified"}))) {
            for (const std::string& value : header.values) {
                text += fmt::format("{}: {}\r\n", header.name, value);
            }
        }
    }
    return text + "\r\n";
}

Response response_with(std::string_view header) {
    Response response{.status = status::ok};
    for (const std::string_view line : split(header, "\r\n")) {
        response.add_header_line(line);
    }
    return response;
}

// A redirect that sets a cookie is only a step on the way to a page, so it is not kept.
bool is_worth_keeping(const MirrorSettings& mirror, const Response& response) {
    return !(mirror.root.empty() && mirror.headers_root.empty()) && !response.failure &&
           !is_transient(response.status) &&
           !(response.sets_cookie && find_field(response.headers, "location") != nullptr);
}

void put_file(const Path& path, std::optional<std::string_view> bytes) {
    if (!bytes) {
        std::filesystem::remove(path);
        return;
    }
    std::filesystem::create_directories(path.parent_path());
    replace_file(path, *bytes, Durability::synced);
}

}  // namespace

Path mirror_name(std::string_view url) {
    const std::string_view origin = origin_of(url);
    const auto [scheme, host] = cut(origin, ':');
    const Path site = Path(scheme) / folder_name(host.substr(2));

    Path name = site;
    std::string_view rest = url.substr(origin.size() + 1);
    while (contains(cut(rest, '?').first, "/")) {
        name /= folder_name(cut(rest, '/').first);
        rest = cut(rest, '/').second;
    }
    name /= rest.empty() ? "%index" : escaped(rest);
    return name.native().size() <= longest_path ? name : site / ("%~" + digest_of(url));
}

std::optional<Response> read_mirror(const MirrorSettings& mirror, std::string_view url,
                                    size_t limit) {
    if (mirror.root.empty() || mirror.period <= Seconds(0)) {
        return std::nullopt;
    }
    const MirrorFiles files = files_of(mirror, url);
    auto body = read_if_fresh(files.body, mirror.period, limit + 1);
    const auto header =
        read_if_fresh(files.header, body ? Seconds::max() : mirror.period, longest_headers);

    Response response = response_with(header ? std::string_view(*header) : "");
    if (response.status / 100 != 2) {
        return response;
    }
    if (!body) {
        return std::nullopt;
    }
    response.truncated = body->size() > limit;
    body->resize(std::min(body->size(), limit));
    response.body = std::move(*body);
    return response;
}

bool mirror_lacks(const MirrorSettings& mirror, std::string_view url) {
    if (mirror.root.empty() && mirror.headers_root.empty()) {
        return false;
    }
    const MirrorFiles files = files_of(mirror, url);
    std::error_code ignored;
    return (!mirror.root.empty() && !std::filesystem::exists(files.body, ignored)) ||
           (!mirror.headers_root.empty() && !std::filesystem::exists(files.header, ignored));
}

void write_mirror(const MirrorSettings& mirror, std::string_view url, const Response& response) {
    if (!is_worth_keeping(mirror, response)) {
        return;
    }
    const MirrorFiles files = files_of(mirror, url);
    if (response.status == status::not_modified) {
        if (!mirror.root.empty()) {
            utimensat(AT_FDCWD, files.body.c_str(), nullptr, AT_SYMLINK_NOFOLLOW);
        }
        return;
    }

    // The body is written last, because its modification time decides whether both files are fresh.
    const bool has_body = response.status / 100 == 2;
    const std::string header = header_text(response);
    const bool keeps_header = !has_body || !mirror.headers_root.empty();
    put_file(files.header, keeps_header ? std::optional<std::string_view>(header) : std::nullopt);
    if (!mirror.root.empty()) {
        put_file(files.body,
                 has_body ? std::optional<std::string_view>(response.body) : std::nullopt);
    }
}

void write_mirror_later(const Path& folder, std::string_view page, const MirrorSettings& mirror,
                        std::string_view url, const Response& response) {
    const MirrorFiles files = files_of(mirror, url);
    std::error_code ignored;
    if (!is_worth_keeping(mirror, response) || response.status == status::not_modified ||
        !std::filesystem::exists(mirror.root.empty() ? files.header : files.body, ignored)) {
        return write_mirror(mirror, url, response);
    }
    std::string bytes(deferred_signature);
    for (const Path& root : {mirror.root, mirror.headers_root}) {
        put_string(bytes, root.empty() ? "" : std::filesystem::absolute(root).native());
    }
    put_string(bytes, page);
    put_string(bytes, url);
    put_string(bytes, header_text(response));
    put_string(bytes, response.body);
    put_file(folder / digest_of(page), bytes);
}

void remove_from_mirror(const MirrorSettings& mirror, std::string_view url) {
    if (origin_of(url).empty() || origin_of(url).size() == url.size() || !contains(url, "://")) {
        return;
    }
    const MirrorFiles files = files_of(mirror, url);
    put_file(files.header, std::nullopt);
    if (!mirror.root.empty()) {
        put_file(files.body, std::nullopt);
    }
}

void drop_deferred_copy(const Path& folder, std::string_view page) {
    put_file(folder / digest_of(page), std::nullopt);
}

void settle_mirror(const Path& folder, const PassedGuard& passed) {
    std::error_code missing;
    for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
        const std::string bytes = read_file(entry.path());
        if (entry.path().has_extension() || !bytes.starts_with(deferred_signature)) {
            continue;
        }
        ByteReader in(std::string_view(bytes).substr(deferred_signature.size()));
        const MirrorSettings mirror{in.string(), in.string()};
        const std::string page(in.string());
        const std::string_view url = in.string();
        Response response = response_with(in.string());
        response.body = in.string();
        if (passed(page, response.status / 100 == 2 ? digest_of(response.body) : "")) {
            write_mirror(mirror, url, response);
        }
    }
    std::filesystem::remove_all(folder, missing);
}

}  // namespace ds
