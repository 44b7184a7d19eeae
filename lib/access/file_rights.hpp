// Turns POSIX modes and ACLs into gates that decide as Linux does for every user but root.
#pragma once

#include <sys/stat.h>

#include "access/accounts.hpp"
#include "base/file.hpp"
#include "base/strings.hpp"
#include "base/time.hpp"

namespace ds {

// Where a path leads, and what it takes to get there.
struct FileWay {
    Path place;  // without symbolic links
    struct stat facts {};
    Gates gates;  // one for each folder on the way, also by symbolic links, but none for `place`
    uint64_t hash = 0;  // of the gates
};

// Gates that deny nobody are left out. On failure, the functions return nothing and set errno.
class FileRights {
public:
    // The folders above `top` get no gates.
    explicit FileRights(Path top = "/") : top_(std::move(top)) {}

    // If `opened` is given, the path must still lead to that file.
    std::optional<FileWay> way_to(const Path& path, const struct stat* opened = nullptr);

    // Returns the way with the gate of its end too, which is for reading a file or for entering a
    // folder.
    std::optional<FileWay> through(FileWay way);

    // Returns a hash that changes with the gates of a file, unless the file's change time does.
    // `above` is the hash of the way to the file.
    uint64_t fingerprint(uint64_t above, const struct stat& facts);

private:
    std::optional<FileWay> way_into(const Path& folder, size_t& links);
    std::optional<FileWay> follow(const Path& path, size_t& links);

    Path top_;
    AccountNames names_;

    // The folders that were entered within the last moments.
    StringMap<FileWay> entered_;
    Clock::time_point entered_since_;
};

}  // namespace ds
