// Tells whether another program has written into a file, even if that program then put the old
// bytes and the old modification time back, as "cp -p" from a backup does.
#pragma once

#include <mutex>
#include <optional>
#include <tuple>

#include "base/file.hpp"

namespace ds {

// Threads may share a watch. Linking the file, changing its mode or owner, removing it and
// replacing it by a rename are not writes.
class WriteWatch {
public:
    explicit WriteWatch(Path path);

    // Once this has returned true, it always does.
    bool has_seen_write() const;

    // Overlooks the writes since the last look, provided that they have been undone. This is safe
    // only if nobody has read the file since that look.
    void overlook_undone_writes() const;

private:
    using FileTime = std::pair<int64_t, int64_t>;

    // What stat() says about a file.
    struct Stamp {
        std::pair<dev_t, ino_t> inode;
        std::pair<off_t, FileTime> contents;  // the size and the modification time
        std::tuple<nlink_t, mode_t, uid_t, gid_t> attributes;
        FileTime changed;
    };

    static std::optional<Stamp> stamp_of(const Path& path);
    bool look(bool was_read) const;

    Path path_;
    mutable std::mutex mutex_;
    mutable std::optional<Stamp> last_;
    mutable bool written_ = false;
};

}  // namespace ds
