// Opens files beneath a root and lists folders, the same way for a walk and for a crawl.
#pragma once

#include <sys/stat.h>

#include <functional>

#include "base/file.hpp"

namespace ds {

// Without a root any path may be opened. On failure errno tells why: EXDEV if a symbolic link
// leads out of the root. Opening never waits, as it would for a named pipe.
Fd open_beneath(const Path& root, const Path& path);

// It changes whenever the file's size, modification time or change time does.
std::string file_etag(const struct stat& status);

struct ListingRules {
    Path root;
    Path store;  // which is never content
    bool hidden_files = false;
};

struct FolderEntry {
    // Only symbolic links to files beneath the root are followed, so there are no loops.
    enum class Kind { file, folder, unfollowed_link };

    std::string name;
    Kind kind = Kind::file;
    std::string etag;

    // To be appended to its folder's URL.
    std::string segment() const;
};

// Visits the entries in the order of their names. False means that errno tells why the folder
// cannot be read, and nothing is visited then.
bool list_folder(Fd folder, const Path& path, const ListingRules& rules,
                 const std::function<void(FolderEntry)>& visit);

}  // namespace ds
