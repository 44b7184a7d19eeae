// Turns POSIX modes and ACLs into gates that decide as Linux does for every user but root.
#pragma once

#include <sys/stat.h>

#include "access/accounts.hpp"
#include "base/file.hpp"

namespace ds {

// Gates that deny nobody are left out. On failure, the functions return nothing and set errno.
class FileRights {
public:
    // Returns a gate for each folder that the way to `path` leads through, also by symbolic links,
    // and one for reading the file or entering the folder at its end. Folders above `top` do not
    // count. If `opened` is given, the path must still lead to that file.
    std::optional<Gates> of_path(const Path& path, const struct stat* opened = nullptr,
                                 const Path& top = "/");

    // Returns `gates` with the gate of this one file or folder, whose status is `facts`.
    std::optional<Gates> with_own(Gates gates, const Path& path, const struct stat& facts);

private:
    AccountNames names_;
};

}  // namespace ds
