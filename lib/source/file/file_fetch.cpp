#include "source/file/file_fetch.hpp"

#include "base/error.hpp"
#include "base/utf8.hpp"
#include "media/mbox.hpp"
#include "media/media_types.hpp"
#include "response/audio_tags.hpp"
#include "response/media_type.hpp"
#include "response/response.hpp"
#include "response/unread.hpp"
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

void add_listing(Record& record, Fd folder, const Path& path, const ListingRules& rules,
                 const Listing::Emit& emit) {
    if (!record.url.ends_with('/')) {
        record.status = status::moved;
        return add_redirect(record, std::string(cut(record.url, '?').first) + "/");
    }
    Listing listing(record, emit);
    std::vector<std::string> unfollowed;
    const bool listed = list_folder(std::move(folder), path, rules, [&](FolderEntry entry) {
        if (entry.kind == FolderEntry::Kind::unfollowed_link) {
            unfollowed.push_back(valid_utf8(entry.name));
        } else {
            listing.add({.url = entry.segment(), .etag = std::move(entry.etag)});
        }
    });
    if (!listed) {
        return refuse_by_errno(record);
    }
    listing.finish();
    if (!unfollowed.empty()) {
        record.warnings.push_back(fmt::format(
            "{} left out, such as {}, because only links to files within the source are followed; "
            "a Server line for a link's target indexes it",
            counted(unfollowed.size(), "symbolic link"), unfollowed.front()));
    }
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
    if (size <= config.max_doc_size || without_message(url) != url ||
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

}  // namespace

void fetch_file(Record& record, const Route& route, const Verdict& verdict, const Config& config,
                const FileOptions& options) {
    record.fetched = now();
    const auto path = path_of(route.url);
    if (!path) {
        return refuse(record, status::not_found, Op::remove, "it names no file on this machine");
    }
    const Path root = path_of(route.root).value_or(Path());
    Fd file = open_beneath(root, *path);
    struct stat facts {};
    if (!file || fstat(file.get(), &facts) != 0) {
        return refuse_by_errno(record);
    }

    const std::string known = std::exchange(record.etag, {});
    record.modified.reset();
    if (S_ISDIR(facts.st_mode)) {
        const bool hidden = config.settings_of(verdict.source).hidden_files;
        return add_listing(record, std::move(file), *path,
                           {root.empty() ? *path : root, options.store, hidden}, options.emit);
    }
    if (!S_ISREG(facts.st_mode)) {
        return refuse(record, status::forbidden, Op::remove, "it is not a regular file");
    }

    record.etag = file_etag(facts);
    record.modified = from_unix(facts.st_mtim.tv_sec);
    if (verdict.method == Method::check_only && verdict.reason) {
        record.status = status::ok;
        record.give_up(Op::remove, *verdict.reason);
    } else if (record.etag == known) {
        record.status = status::not_modified;
        record.op = Op::keep;
    } else if (is_large_mbox(record.url, file.get(), static_cast<size_t>(facts.st_size), config)) {
        if (!fetch_mbox(record, file.get(), config.max_doc_size, options.emit)) {
            refuse_by_errno(record);
        }
    } else {
        add_content(record, file, static_cast<size_t>(facts.st_size), config, verdict,
                    options.leaves_unread);
    }
}

}  // namespace ds
