#include "source/file/folder.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "base/log.hpp"
#include "base/owner.hpp"
#include "media/media_types.hpp"
#include "source/file/file_access.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

constexpr int read_flags = O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;

Fd open_without_links(const Path& root, const Path& relative) {
    std::vector<Path> names;
    for (const Path& name : relative) {
        if (name == "..") {
            errno = EXDEV;
            return {};
        }
        if (!name.empty() && name != ".") {
            names.push_back(name);
        }
    }
    const auto flags_for = [&](size_t depth) {
        return depth == names.size() ? read_flags : O_PATH | O_DIRECTORY | O_CLOEXEC;
    };
    Fd fd(open(root.c_str(), flags_for(0)));
    for (size_t i = 0; fd && i < names.size(); ++i) {
        fd = Fd(openat(fd.get(), names[i].c_str(), flags_for(i + 1) | O_NOFOLLOW));
    }
    return fd;
}

// `prefix` is empty for the folder itself, or the name of a folder in it with a slash.
bool is_maildir(int folder, const std::string& prefix) {
    return std::ranges::all_of(std::array{"cur/", "new/", "tmp/"}, [&](const char* name) {
        return faccessat(folder, (prefix + name).c_str(), F_OK, 0) == 0;
    });
}

bool is_mail_servers_own(std::string_view name) {
    return name.starts_with("dovecot") || name.starts_with("courier") ||
           name.starts_with("maildir") || name == "subscriptions";
}

// Any folder may happen to hold cur, new and tmp, so the rules for a Maildir leave out only what
// a mail server is known to write, and let in only folders that are Maildirs themselves.
class NameFilter {
public:
    NameFilter(int folder, const Path& path, const ListingRules& rules)
        : folder_(folder),
          path_(path),
          rules_(rules),
          is_maildir_(is_maildir(folder, "")),
          holds_undelivered_((path / "").native().ends_with("/tmp/") && is_maildir(folder, "../")) {
    }

    bool leaves_out(const std::string& name) const {
        std::error_code ignored;
        if (name == "." || name == ".." ||
            (name == rules_.store.filename().native() &&
             std::filesystem::equivalent(path_ / name, rules_.store, ignored))) {
            return true;
        }
        if (name.starts_with('.')) {
            return !rules_.hidden_files && !(is_maildir_ && is_maildir(folder_, name + "/"));
        }
        return (is_maildir_ && is_mail_servers_own(name)) ||
               (holds_undelivered_ && is_maildir_name(name));
    }

private:
    int folder_;
    const Path& path_;
    const ListingRules& rules_;
    bool is_maildir_;
    bool holds_undelivered_;
};

// `above` is the way into the folder.
std::optional<FolderEntry> examine(std::string name, int folder, const Path& path,
                                   const ListingRules& rules, const std::optional<FileWay>& above) {
    using Kind = FolderEntry::Kind;
    struct stat status {};
    if (fstatat(folder, name.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) {
        // The entry is listed anyway, so that the failure to read it is recorded.
        return errno == ENOENT ? std::nullopt : std::optional(FolderEntry{std::move(name)});
    }
    if (S_ISDIR(status.st_mode)) {
        return FolderEntry{std::move(name), Kind::folder};
    }
    const bool is_link = S_ISLNK(status.st_mode);
    if (is_link) {
        const Fd target = open_beneath(rules.root, path / name);
        if (!target && errno == EACCES) {
            return FolderEntry{std::move(name)};
        }
        // Only a link that leads out of the root is reported. A folder within the root is listed
        // under its own name, and a broken link has no content.
        const bool leads_out = !target && errno == EXDEV;
        if (!target || fstat(target.get(), &status) != 0 || !S_ISREG(status.st_mode)) {
            note("{} is left out: only links to files beneath {} are followed",
                 (path / name).string(), rules.root.string());
            return leads_out ? std::optional(FolderEntry{std::move(name), Kind::unfollowed_link})
                             : std::nullopt;
        }
    }
    if (!S_ISREG(status.st_mode)) {
        return std::nullopt;
    }
    std::string etag = file_etag(status);
    if (rules.rights != nullptr) {
        etag += is_link ? rights_mark(*rules.rights, rules.rights->way_to(path / name), status)
                        : rights_mark(*rules.rights, above, status);
    }
    return FolderEntry{std::move(name), Kind::file, std::move(etag), is_open_to_all(status)};
}

}  // namespace

Fd open_beneath(const Path& root, const Path& path) {
    if (root.empty()) {
        return Fd(open(path.c_str(), read_flags));
    }
    Fd fd = open_without_links(root, path.lexically_relative(root));
    if (fd || (errno != ELOOP && errno != ENOTDIR)) {
        return fd;
    }
    // The resolved path is opened without links too, in case one is swapped in meanwhile.
    std::error_code error;
    const Path real_root = std::filesystem::canonical(root, error);
    const Path real_path = error ? Path() : std::filesystem::canonical(path, error);
    if (error) {
        errno = error.value();
        return {};
    }
    return open_without_links(real_root, real_path.lexically_relative(real_root));
}

std::string file_etag(const struct stat& status) {
    return fmt::format("{:x}-{:x}.{:x}-{:x}.{:x}", status.st_size, status.st_mtim.tv_sec,
                       status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

bool differ_only_in_change_time(std::string_view one, std::string_view other) {
    return one.substr(0, one.rfind('-')) == other.substr(0, other.rfind('-'));
}

std::string FolderEntry::segment() const {
    return percent_encoded(name, file_name_set) + (kind == Kind::folder ? "/" : "");
}

bool list_folder(Fd folder, const Path& path, const ListingRules& rules,
                 const std::function<void(FolderEntry)>& visit) {
    const Owner<DIR, closedir> stream(fdopendir(folder.get()));
    if (!stream) {
        return false;
    }
    const int descriptor = folder.release();

    // A folder may have millions of entries, so only their names are held at once.
    std::deque<std::pair<std::string, bool>> names;
    errno = 0;
    for (const dirent* entry = nullptr; (entry = readdir(stream.get())) != nullptr; errno = 0) {
        names.emplace_back(static_cast<const char*>(entry->d_name), entry->d_type == DT_DIR);
    }
    if (errno != 0) {
        return false;
    }
    std::ranges::sort(names);

    const NameFilter filter(descriptor, path, rules);
    auto above = rules.rights != nullptr ? rules.rights->way_to(path) : std::nullopt;
    above = above ? rules.rights->through(std::move(*above)) : std::nullopt;
    for (; !names.empty(); names.pop_front()) {
        auto& [name, is_folder] = names.front();
        if (filter.leaves_out(name)) {
            continue;
        }
        auto entry = is_folder ? FolderEntry{std::move(name), FolderEntry::Kind::folder}
                               : examine(std::move(name), descriptor, path, rules, above);
        if (entry) {
            visit(std::move(*entry));
        }
    }
    return true;
}

}  // namespace ds
