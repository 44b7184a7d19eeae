#include "net/folder.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/log.hpp"
#include "base/owner.hpp"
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

bool is_left_out(std::string_view name, const Path& folder, const ListingRules& rules) {
    std::error_code ignored;
    return name == "." || name == ".." || (name.starts_with('.') && !rules.hidden_files) ||
           (name == rules.store.filename().native() &&
            std::filesystem::equivalent(folder / name, rules.store, ignored));
}

bool is_maildir(int folder) {
    return std::ranges::all_of(std::array{"cur/", "new/", "tmp/"}, [&](const char* name) {
        return faccessat(folder, name, F_OK, 0) == 0;
    });
}

std::optional<FolderEntry> examine(const dirent& entry, int folder, const Path& path,
                                   const ListingRules& rules) {
    const std::string name = static_cast<const char*>(entry.d_name);
    if (entry.d_type == DT_DIR) {
        return FolderEntry{name, true};
    }
    struct stat status {};
    if (fstatat(folder, name.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) {
        // It is listed all the same, so that the failure to read it is recorded.
        return errno == ENOENT ? std::nullopt : std::optional(FolderEntry{name});
    }
    if (S_ISDIR(status.st_mode)) {
        return FolderEntry{name, true};
    }
    if (S_ISLNK(status.st_mode)) {
        const Fd target = open_beneath(rules.root, path / name);
        if (!target && errno == EACCES) {
            return FolderEntry{name};
        }
        if (!target || fstat(target.get(), &status) != 0 || !S_ISREG(status.st_mode)) {
            note("{} is left out: only links to files beneath {} are followed",
                 (path / name).string(), rules.root.string());
            return std::nullopt;
        }
    }
    return S_ISREG(status.st_mode) ? std::optional(FolderEntry{name, false, file_etag(status)})
                                   : std::nullopt;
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

std::string FolderEntry::segment() const {
    return percent_encoded(name, file_name_set) + (folder ? "/" : "");
}

std::optional<std::vector<FolderEntry>> list_folder(Fd folder, const Path& path,
                                                    const ListingRules& rules) {
    const Owner<DIR, closedir> stream(fdopendir(folder.get()));
    if (!stream) {
        return std::nullopt;
    }
    const int descriptor = folder.release();

    // A Maildir's own folders start with a dot, and tmp holds what is not yet delivered.
    const bool maildir = is_maildir(descriptor);
    ListingRules own = rules;
    own.hidden_files |= maildir;

    std::vector<FolderEntry> entries;
    while (true) {
        errno = 0;
        const dirent* entry = readdir(stream.get());
        if (entry == nullptr) {
            break;
        }
        if (is_left_out(static_cast<const char*>(entry->d_name), path, own)) {
            continue;
        }
        auto listed = examine(*entry, descriptor, path, rules);
        if (listed && (!maildir || (listed->folder && listed->name != "tmp"))) {
            entries.push_back(std::move(*listed));
        }
    }
    if (errno != 0) {
        return std::nullopt;
    }
    std::ranges::sort(entries, {}, &FolderEntry::name);
    return entries;
}

}  // namespace ds
