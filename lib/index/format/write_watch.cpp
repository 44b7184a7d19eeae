#include "index/format/write_watch.hpp"

#include <sys/stat.h>

namespace ds {

WriteWatch::WriteWatch(Path path) : path_(std::move(path)), last_(stamp_of(path_)) {}

bool WriteWatch::has_seen_write() const {
    return look(true);
}

void WriteWatch::overlook_undone_writes() const {
    look(false);
}

std::optional<WriteWatch::Stamp> WriteWatch::stamp_of(const Path& path) {
    struct stat file {};
    if (stat(path.c_str(), &file) != 0 || file.st_nlink == 0) {
        return std::nullopt;
    }
    return Stamp{.inode = {file.st_dev, file.st_ino},
                 .contents = {file.st_size, {file.st_mtim.tv_sec, file.st_mtim.tv_nsec}},
                 .attributes = {file.st_nlink, file.st_mode, file.st_uid, file.st_gid},
                 .changed = {file.st_ctim.tv_sec, file.st_ctim.tv_nsec}};
}

// A write sets the modification time and the change time before it changes any byte. A program can
// set the modification time back, but not the change time. Links, modes and owners set the change
// time too, so a new change time counts as a write only if none of them accounts for it.
bool WriteWatch::look(bool was_read) const {
    const std::lock_guard lock(mutex_);
    if (const auto now = stamp_of(path_); now && last_ && now->inode == last_->inode) {
        const bool unexplained =
            now->changed != last_->changed && now->attributes == last_->attributes;
        written_ = written_ || now->contents != last_->contents || (was_read && unexplained);
        last_ = now;
    }
    return written_;
}

}  // namespace ds
