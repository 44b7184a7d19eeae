#include "source/file/file_fetch.hpp"

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/log.hpp"
#include "base/utf8.hpp"
#include "media/mbox.hpp"
#include "media/media_types.hpp"
#include "response/audio_tags.hpp"
#include "response/media_type.hpp"
#include "response/response.hpp"
#include "response/unread.hpp"
#include "source/file/file_access.hpp"
#include "source/file/folder.hpp"
#include "source/file/mbox_fetch.hpp"
#include "source/listing.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

std::optional<Path> path_of(std::string_view url) {
    const auto parsed = parse_url(url);
    return parsed ? file_path(*parsed) : std::nullopt;
}

void refuse(Record& record, int64_t status, Op op, std::string_view message) {
    record.status = status;
    record.give_up(op, because(code::file, message));
}

// Only a file that is surely gone is deleted.
void refuse_by_errno(Record& record) {
    const int error = errno;
    if (error == EXDEV) {
        refuse(record, status::forbidden, Op::remove, "a symbolic link leads out of the source");
    } else if (error == ENOENT || error == ENOTDIR || error == ELOOP || error == ENAMETOOLONG) {
        refuse(record, status::not_found, Op::remove, describe_errno(error));
    } else {
        const bool denied = error == EACCES || error == EPERM;
        refuse(record, denied ? status::forbidden : status::unavailable, Op::keep,
               describe_errno(error));
    }
}

// Returns the name of a file in the folder that not everyone may read, or an empty string.
std::string add_listing(Record& record, Fd folder, const Path& path, const ListingRules& rules,
                        const Listing::Emit& emit) {
    if (!record.url.ends_with('/')) {
        record.status = status::moved;
        add_redirect(record, std::string(cut(record.url, '?').first) + "/");
        return {};
    }
    Listing listing(record, emit);
    std::vector<std::string> unfollowed;
    std::string restricted;
    const bool listed = list_folder(std::move(folder), path, rules, [&](FolderEntry entry) {
        if (entry.kind == FolderEntry::Kind::unfollowed_link) {
            unfollowed.push_back(valid_utf8(entry.name));
        } else {
            restricted = restricted.empty() && !entry.is_open_to_all ? entry.name : restricted;
            listing.add({.url = entry.segment(), .etag = std::move(entry.etag)});
        }
    });
    if (!listed) {
        refuse_by_errno(record);
        return {};
    }
    listing.finish();
    if (!unfollowed.empty()) {
        record.warnings.push_back(fmt::format(
            "{} left out, such as {}, because only links to files within the source are followed; "
            "a Server line for a link's target indexes it",
            counted(unfollowed.size(), "symbolic link"), unfollowed.front()));
    }
    return restricted;
}

// Returns the start of a file that no parser reads, or nothing if the file must be read whole.
std::optional<std::string> unread_start(const Record& record, int file, const Config& config,
                                        const SourceSettings& settings) {
    auto start = read_up_to(file, unread_start_bytes);
    lseek(file, 0, SEEK_SET);
    return start && stays_unread(record.url, {}, *start, config, settings) ? start : std::nullopt;
}

// Returns the file's start and end, which hold its tags, or nothing if it must be read whole.
std::optional<std::string> read_tags(int file, size_t size, size_t limit, Tags tags) {
    const auto piece = [&](size_t at, size_t count) {
        lseek(file, static_cast<off_t>(at), SEEK_SET);
        return read_up_to(file, count).value_or("");
    };
    const size_t head = head_size(piece(0, usual_tag_bytes));
    const std::string bytes = head + id3v1_bytes < std::min(size, limit)
                                  ? piece(0, head) + piece(size - id3v1_bytes, id3v1_bytes)
                                  : "";
    lseek(file, 0, SEEK_SET);
    return bytes.size() != head + id3v1_bytes || needs_whole(bytes, tags) ? std::nullopt
                                                                          : std::optional(bytes);
}

bool is_large_mbox(std::string_view url, int file, size_t size, const Config& config) {
    if (size <= config.max_doc_size || without_part(url) != url ||
        !is_one_of(type_by_name(url, config), {"", media::mbox})) {
        return false;
    }
    const bool starts_so = starts_mbox_entry(read_up_to(file, mbox_lookahead).value_or(""));
    lseek(file, 0, SEEK_SET);
    return starts_so;
}

void add_content(Record& record, const Fd& file, size_t size, const Config& config,
                 const Verdict& verdict, bool leaves_unread) {
    const SourceSettings& settings = config.settings_of(verdict.source);
    if (size > (leaves_unread ? unread_start_bytes
                              : std::max(config.max_doc_size, unread_start_bytes)) &&
        verdict.tags == Tags::no && !is_guide(record.kind)) {
        if (auto start = unread_start(record, file.get(), config, settings)) {
            record.status = status::ok;
            add_unread_body(record, std::move(*start), size);
            return assign_type(record, {}, config, settings);
        }
    }

    auto bytes = verdict.tags == Tags::no
                     ? std::nullopt
                     : read_tags(file.get(), size, config.max_doc_size, verdict.tags);
    bytes = bytes ? std::move(bytes) : read_up_to(file.get(), config.max_doc_size + 1);
    if (!bytes) {
        return refuse_by_errno(record);
    }
    const bool truncated = bytes->size() > config.max_doc_size;
    bytes->resize(std::min(bytes->size(), config.max_doc_size));
    record.status = status::ok;
    add_body(record, std::move(*bytes), truncated);
    assign_type(record, {}, config, settings);
    reduce_to_tags(record, verdict.tags);
}

// A large mbox is never in memory as a whole, so its digest is made piece by piece.
std::string digest_of_file(int file) {
    constexpr size_t piece_size = size_t{1} << 20;
    std::string digests;
    for (auto piece = read_up_to(file, piece_size); piece && !piece->empty();
         piece = read_up_to(file, piece_size)) {
        digests += digest_of(*piece);
    }
    lseek(file, 0, SEEK_SET);
    return digest_of(digests);
}

void keep_unchanged(Record& record) {
    record.status = status::not_modified;
    record.op = Op::keep;
    record.body.reset();
}

// One file or folder that could be opened.
struct Opened {
    Path path;
    Path root;
    Fd file;
    struct stat facts {};
};

// A chmod changes a file's change time, and so does a program that writes to the file and then puts
// its old date back. Only the bytes tell the two apart.
void add_file(Record& record, const Opened& opened, const Verdict& verdict, const Config& config,
              const FileOptions& options) {
    const std::string_view known = without_rights_mark(options.known_etag);
    const std::string_view present = without_rights_mark(record.etag);
    const auto is_known = [&] {
        return differ_only_in_change_time(known, present) && !record.digest.empty() &&
               record.digest == options.known_digest;
    };
    const auto size = static_cast<size_t>(opened.facts.st_size);
    if (verdict.method == Method::check_only && verdict.reason) {
        record.status = status::ok;
        return record.give_up(Op::remove, *verdict.reason);
    }
    if (present == known) {
        return keep_unchanged(record);
    }
    if (is_large_mbox(record.url, opened.file.get(), size, config)) {
        record.digest = digest_of_file(opened.file.get());
        if (!is_known() &&
            !fetch_mbox(record, opened.file.get(), config.max_doc_size, options.emit)) {
            return refuse_by_errno(record);
        }
    } else {
        add_content(record, opened.file, size, config, verdict, options.leaves_unread);
    }
    if (is_known()) {
        keep_unchanged(record);
    }
}

// Returns the name of something here that not everyone may read, or an empty string. The files in a
// folder count for the folder, so that a changed Access line needs no file to be read again.
std::string add_opened(Record& record, Opened opened, const Verdict& verdict, const Config& config,
                       const FileOptions& options) {
    const SourceSettings& settings = config.settings_of(verdict.source);
    const bool is_folder = S_ISDIR(opened.facts.st_mode);
    if (!is_folder && !S_ISREG(opened.facts.st_mode)) {
        refuse(record, status::forbidden, Op::remove, "it is not a regular file");
        return {};
    }
    record.etag = is_folder ? "" : file_etag(opened.facts);
    record.modified =
        is_folder ? std::nullopt : std::optional(from_unix(opened.facts.st_mtim.tv_sec));
    if (settings.access.takes_files) {
        add_file_access(record, options.rights, opened.path, &opened.facts);
    }
    const std::string own = is_open_to_all(opened.facts) ? "" : opened.path.string();
    if (!is_folder) {
        add_file(record, opened, verdict, config, options);
        return record.depth == 0 || record.ticket.empty() ? own : "";
    }
    const std::string name = add_listing(
        record, std::move(opened.file), opened.path,
        {opened.root.empty() ? opened.path : opened.root, options.store, settings.hidden_files,
         settings.access.takes_files ? &options.rights : nullptr},
        options.emit);
    if (!record.links || record.links->empty() || record.status != status::ok) {
        return {};
    }
    return own.empty() && !name.empty() ? (opened.path / name).string() : own;
}

}  // namespace

void fetch_file(Record& record, const Route& route, const Verdict& verdict, const Config& config,
                const FileOptions& options) {
    record.fetched = now();
    const auto path = path_of(route.url);
    if (!path) {
        return refuse(record, status::not_found, Op::remove, "it names no file on this machine");
    }
    const AccessRule& rule = config.settings_of(verdict.source).access;
    Opened opened{*path, path_of(route.root).value_or(Path())};
    opened.file = open_beneath(opened.root, *path);
    if (!opened.file || fstat(opened.file.get(), &opened.facts) != 0) {
        refuse_by_errno(record);
        if (rule.takes_files && record.op == Op::keep) {
            record.etag.clear();
            add_file_access(record, options.rights, *path, nullptr);
        }
        return;
    }
    const std::string restricted = add_opened(record, std::move(opened), verdict, config, options);
    if (restricted.empty() || rule.is_stated || !record.access.empty()) {
        return;
    }
    // Outside a run there is no summary, and one example is enough.
    static std::once_flag warned;
    if (record.ticket.empty()) {
        std::call_once(warned, [&] { warn("{}", unguarded_warning(restricted)); });
    } else {
        record.warnings.push_back(unguarded_warning(restricted));
    }
}

}  // namespace ds
