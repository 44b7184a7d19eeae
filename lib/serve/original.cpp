#include "serve/original.hpp"

#include "access/file_rights.hpp"
#include "base/log.hpp"
#include "base/utf8.hpp"
#include "config/sources.hpp"
#include "extract/archive/members.hpp"
#include "media/media_types.hpp"
#include "source/file/folder.hpp"
#include "source/smb/shares.hpp"
#include "url/identity.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

// Gives the file an origin of its own, in which it can run no script and load nothing.
constexpr const char* sandbox_policy =
    "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'";

// Browsers show these with a viewer of their own, which a sandbox would keep from working.
constexpr const char* viewer_policy = "script-src 'none'; frame-ancestors 'self'";

std::optional<Path> local_path(std::string_view url) {
    const auto parsed = protocol_of(url) == Protocol::file ? parse_url(url) : std::nullopt;
    return parsed ? file_path(*parsed) : std::nullopt;
}

// Returns the folder that the file must not leave. A document from a web site or a table may have
// any URL, so it has no such folder unless ds itself read it as a file.
std::optional<Path> root_of(const Hit& hit) {
    const std::string_view source = cut(hit.labels[Facet::source], '*').first;
    const std::string_view folder = source.substr(0, source.rfind('/') + 1);
    if (!folder.empty() && hit.url.starts_with(folder)) {
        return local_path(folder);
    }
    if (!hit.labels[Facet::source].empty() && !hit.labels.has_file_rights) {
        return std::nullopt;
    }
    Path root = local_path(hit.url).value_or(Path()).parent_path();
    for (size_t left = hit.folders; left > 0 && root.has_relative_path(); --left) {
        root = root.parent_path();
    }
    return root;
}

// Without "Access files", the operator has chosen to publish the source's folder, so the folders
// above it do not count.
bool is_allowed_on_disk(const Hit& hit, const ReaderIdentity& reader, const Path& path,
                        const Path& root, const struct stat& facts) {
    std::error_code error;
    const Path top = hit.labels.has_file_rights ? "/" : std::filesystem::canonical(root, error);
    FileRights rights(top);
    auto way = error ? std::nullopt : rights.way_to(path, &facts);
    way = way ? rights.through(std::move(*way)) : std::nullopt;
    return way && reader.may_read(Rights(way->gates).text());
}

struct Opened {
    Fd fd;
    std::string etag;
};

std::optional<Opened> open_on_disk(const Hit& hit, const ReaderIdentity& reader) {
    const Path path = local_path(hit.url).value_or(Path());
    const Path root = root_of(hit).value_or(Path());
    Fd file = open_beneath(root, path);
    struct stat facts {};
    if (!file && errno == EACCES) {
        warn("the account of ds-serve may not read {}, so it cannot be sent", path.string());
    }
    if (!file || fstat(file.get(), &facts) != 0 || !S_ISREG(facts.st_mode) ||
        !is_allowed_on_disk(hit, reader, path, root, facts)) {
        return std::nullopt;
    }
    return Opened{std::move(file), file_etag(facts)};
}

// A document from a web site or a table may claim any URL.
bool is_from_own_source(const Hit& hit) {
    const std::string_view source = cut(hit.labels[Facet::source], '*').first;
    return hit.url.starts_with(source);
}

std::optional<Opened> open_on_share(const Hit& hit, const ReaderIdentity& reader, Config config) {
    static std::mutex library;
    const std::lock_guard lock(library);

    // A share that was an argument of ds-run is in no configuration.
    const std::string url(without_part(hit.url));
    if (const std::string_view source = hit.labels[Facet::source]; source.ends_with('/')) {
        add_argument(config, std::string(source));
    }

    auto copy = Shares().copy(url, Scope(config), hit.labels.has_file_rights);
    if (!copy) {
        warn("cannot read {}: {}; ds-serve takes the share's login from its -c", url,
             describe_errno(errno));
    }
    if (!copy || !reader.may_read(Rights(copy->rights).text())) {
        return std::nullopt;
    }
    lseek(copy->file.get(), 0, SEEK_SET);
    return Opened{std::move(copy->file), std::move(copy->etag)};
}

void describe_content(const Hit& hit, WebResponse& response) {
    static const Config defaults;
    const std::string_view named = cut(type_by_name(hit.url, defaults), ';').first;
    const std::string_view type = named.empty() ? hit.labels[Facet::type] : named;
    const bool has_viewer =
        type == "application/pdf" || type.starts_with("audio/") || type.starts_with("video/");
    const bool is_shown = has_viewer || type == "text/html" || type.starts_with("image/");
    const bool is_text = !is_shown && (type.starts_with("text/") || contains(type, "javascript"));

    // A script or a style sheet is sent as plain text, so that no page can load it as its own.
    response.type = is_text ? "text/plain; charset=utf-8" : type;
    if (response.type.empty() || printable(response.type) != response.type ||
        (named.empty() && !is_text)) {
        response.type = media::binary;
    }
    constexpr EncodeSet name_set(" \"#%'()*,/:;<=>?@[\\]{}");
    response.headers.emplace_back(
        "Content-Disposition",
        fmt::format("{}; filename*=UTF-8''{}",
                    is_shown || (is_text && type != "text/csv") ? "inline" : "attachment",
                    percent_encoded(file_name(hit.url), name_set)));
    response.headers.emplace_back("Content-Security-Policy",
                                  has_viewer ? viewer_policy : sandbox_policy);
}

// Narrows the response to the range that the request asks for. A request for several ranges, or
// for a range of an earlier version of the file, gets the whole file.
void apply_range(const WebRequest& request, std::string_view etag, WebResponse& response) {
    const std::string header = request.header("Range");
    const std::string condition = request.header("If-Range");
    const auto [unit, range] = cut(header, '=');
    const auto [from, to] = cut(trim(range), '-');
    const auto first = to_number<uint64_t>(from);
    const auto last = to_number<uint64_t>(to);
    const bool is_sound = contains(range, "-") && (first || from.empty()) && (last || to.empty()) &&
                          (first || last) && !(first && last && *last < *first);
    if (unit != "bytes" || !is_sound || (!condition.empty() && condition != etag)) {
        return;
    }

    FilePart& part = *response.file;
    const uint64_t size = part.size;
    const uint64_t begin = first ? *first : size - std::min(size, *last);
    if (begin >= size) {
        response = {HttpStatus::bad_range,
                    "text/plain; charset=utf-8",
                    "the range lies beyond the end of the file\n",
                    {{"Content-Range", fmt::format("bytes */{}", size)}}};
        return;
    }
    const uint64_t end = first && last ? std::min(*last, size - 1) + 1 : size;
    part.offset = begin;
    part.size = end - begin;
    response.status = HttpStatus::partial;
    response.headers.emplace_back("Content-Range",
                                  fmt::format("bytes {}-{}/{}", begin, end - 1, size));
}

}  // namespace

std::string shown_path(std::string_view url) {
    return protocol_of(url) == Protocol::smb ? share_path(url)
                                             : local_path(url).value_or(Path()).string();
}

bool has_original(const Hit& hit) {
    if (contains(hit.url, message_mark)) {
        return false;
    }
    return protocol_of(hit.url) == Protocol::smb ? is_from_own_source(hit)
                                                 : local_path(hit.url) && root_of(hit);
}

std::optional<WebResponse> original_of(const Hit& hit, const ReaderIdentity& reader,
                                       const WebRequest& request,
                                       const std::function<Config()>& config) {
    std::optional<Opened> file = !has_original(hit) ? std::nullopt
                                 : protocol_of(hit.url) == Protocol::smb
                                     ? open_on_share(hit, reader, config())
                                     : open_on_disk(hit, reader);
    if (file && without_part(hit.url) != hit.url) {
        const auto archive = read_up_to(file->fd.get(), largest_doc_size);
        const auto member = unpack_member(archive.value_or(""), hit.url, largest_doc_size);
        file = member ? std::optional(Opened{file_in_memory(*member), file->etag}) : std::nullopt;
    }
    if (!file) {
        return std::nullopt;
    }

    const std::string etag = '"' + file->etag + '"';
    const auto size = static_cast<uint64_t>(lseek(file->fd.get(), 0, SEEK_END));
    WebResponse response{.headers = {{"Accept-Ranges", "bytes"}, {"ETag", etag}},
                         .file = FilePart{std::move(file->fd), 0, size}};
    describe_content(hit, response);
    apply_range(request, etag, response);
    return response;
}

}  // namespace ds
