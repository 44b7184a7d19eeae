#include "supervise/folder_watch.hpp"

#include <linux/magic.h>
#include <sys/inotify.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/log.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

using Reach = Confinement::Reach;

constexpr uint32_t name_events = IN_CREATE | IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO;
constexpr uint32_t folder_events =
    name_events | IN_ATTRIB | IN_MODIFY | IN_CLOSE_WRITE | IN_EXCL_UNLINK;

// The kernel hears nothing of what other machines do to these.
bool is_remote(const Path& folder) {
    constexpr std::array<uint32_t, 8> kinds{NFS_SUPER_MAGIC,  SMB_SUPER_MAGIC,  CIFS_SUPER_MAGIC,
                                            SMB2_SUPER_MAGIC, CEPH_SUPER_MAGIC, V9FS_MAGIC,
                                            AFS_SUPER_MAGIC,  FUSE_SUPER_MAGIC};
    struct statfs facts {};
    return statfs(folder.c_str(), &facts) == 0 &&
           std::ranges::count(kinds, static_cast<uint32_t>(facts.f_type)) > 0;
}

}  // namespace

FolderWatch::FolderWatch(Config config, const Path& store)
    : config_(std::move(config)), scope_(config_), store_(store) {
    for (const StartUrl& start : config_.starts) {
        const auto url = parse_url(start.url);
        const auto path = url ? file_path(*url) : std::nullopt;
        if (path && scope_.judge(start.url).method != Method::disallow) {
            roots_.emplace_back(*path);
        }
    }
    start_afresh();
}

void FolderWatch::go_blind(const std::string& cause) {
    if (blindness_.insert(cause).second) {
        warn("{}; ds rescans the folders at intervals instead, so changes show later", cause);
    }
}

// A folder that is gone or closed needs no watch, because the one above it reports its return.
int FolderWatch::add_watch(const Path& folder, uint32_t events) {
    const int watch =
        inotify_add_watch(inotify_.get(), folder.c_str(), events | IN_ONLYDIR | IN_MASK_ADD);
    if (watch < 0 && (errno == ENOSPC || errno == ENOMEM)) {
        go_blind(
            "there are too few inotify watches for all folders (raise "
            "fs.inotify.max_user_watches)");
    }
    return watch;
}

// A change above a source may take the source away, bring it back or change its rights.
void FolderWatch::watch_way_to(const Path& root) {
    std::error_code ignored;
    for (const Path& way : {root, std::filesystem::weakly_canonical(root, ignored)}) {
        Path above;
        for (const Path& name : way) {
            const bool is_file = above / name == way && !name.empty();
            const int watch =
                above.empty() || name.empty()
                    ? -1
                    : add_watch(above, is_file ? folder_events : name_events | IN_ATTRIB);
            if (watch >= 0) {
                ways_.emplace(watch, name);
            }
            above /= name;
        }
    }
}

bool FolderWatch::is_ignored(const Path& path, bool is_folder) const {
    const Verdict verdict = scope_.judge(file_url((is_folder ? path / "" : path).native()));
    std::error_code ignored;
    if (verdict.method == Method::disallow ||
        (is_folder && std::filesystem::equivalent(path, store_, ignored))) {
        return true;
    }

    // The folders of a Maildir start with a dot.
    return path.filename().native().starts_with('.') &&
           !config_.settings_of(verdict.source).hidden_files &&
           !(is_folder && std::filesystem::exists(path.parent_path() / "cur", ignored));
}

// A folder is watched before it is read, so that no folder within it can appear unseen.
void FolderWatch::watch_tree(const Path& top) {
    for (std::vector<Path> pending{top}; !pending.empty();) {
        const Path folder = std::move(pending.back());
        pending.pop_back();
        const int watch = add_watch(folder, folder_events);
        if (watch < 0) {
            continue;
        }
        if (watches_.try_emplace(folder, watch).second) {
            folders_.emplace(watch, folder);
        }
        if (is_remote(folder)) {
            go_blind(fmt::format(
                "{} holds a network file system, which reports no changes by other machines",
                top.string()));
            continue;
        }

        std::error_code error;
        for (std::filesystem::directory_iterator entry(folder, error);
             !error && entry != decltype(entry)(); entry.increment(error)) {
            std::error_code ignored;
            if (!entry->is_symlink(ignored) && entry->is_directory(ignored) &&
                !is_ignored(entry->path(), true)) {
                pending.push_back(entry->path() / "");
            }
        }
    }
}

void FolderWatch::forget_tree(const Path& top) {
    auto place = watches_.lower_bound(top);
    for (; place != watches_.end() && place->first.starts_with(top.native());
         place = watches_.erase(place)) {
        const auto [first, last] = folders_.equal_range(place->second);
        folders_.erase(std::find_if(
            first, last, [&](const auto& one) { return one.second.native() == place->first; }));
        if (!folders_.contains(place->second) && !ways_.contains(place->second)) {
            inotify_rm_watch(inotify_.get(), place->second);
        }
    }
}

void FolderWatch::suspect_all() {
    for (const Path& root : roots_) {
        changes_.add(file_url(root.native()), Reach::tree);
    }
}

void FolderWatch::start_afresh() {
    inotify_ = Fd();
    inotify_ = Fd(inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
    if (!inotify_) {
        go_blind("inotify cannot be used (raise fs.inotify.max_user_instances)");
    }
    folders_.clear();
    watches_.clear();
    ways_.clear();
    for (const Path& root : roots_) {
        watch_way_to(root);
        if (!root.has_filename()) {
            watch_tree(root);
        }
    }
    suspect_all();
}

// Returns false if the watches cannot be trusted any more.
bool FolderWatch::take(const inotify_event& event) {
    if ((event.mask & IN_Q_OVERFLOW) != 0) {
        warn("more changes came at once than inotify can report, so ds rescans the folders");
        return false;
    }
    const std::string name = event.len == 0 ? "" : static_cast<const char*>(event.name);
    const bool is_folder = (event.mask & IN_ISDIR) != 0;
    for (auto [way, end] = ways_.equal_range(event.wd); way != end; ++way) {
        if (way->second != name) {
            continue;
        }
        if ((event.mask & name_events) != 0 || is_folder) {
            return false;
        }
        suspect_all();
    }

    std::vector<Path> places;
    for (auto [folder, end] = folders_.equal_range(event.wd); folder != end && !name.empty();
         ++folder) {
        places.push_back(folder->second);
    }
    for (const Path& folder : places) {
        if (is_ignored(folder / name, is_folder)) {
            continue;
        }
        changes_.add(file_url(folder.native()), Reach::entries);
        if (!is_folder) {
            continue;
        }
        const Path tree = folder / name / "";
        if ((event.mask & name_events) != 0) {
            forget_tree(tree);
        }
        if ((event.mask & (IN_DELETE | IN_MOVED_FROM)) == 0) {
            watch_tree(tree);
            changes_.add(file_url(tree.native()), Reach::tree);
        }
    }
    return (event.mask & IN_UNMOUNT) == 0;
}

void FolderWatch::read_events() {
    alignas(inotify_event) std::array<char, size_t{1} << 20> buffer;
    const ssize_t size = read(inotify_.get(), buffer.data(), buffer.size());
    for (ssize_t at = 0; at < size;) {
        const auto& event = *reinterpret_cast<const inotify_event*>(buffer.data() + at);
        if (!take(event)) {
            return start_afresh();
        }
        at += static_cast<ssize_t>(sizeof event + event.len);
    }
}

}  // namespace ds
