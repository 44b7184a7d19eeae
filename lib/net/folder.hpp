// Opens files beneath a root and lists folders, the same way for a walk and for a crawl.
#pragma once

#include <sys/stat.h>

#include <vector>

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
    std::string name;
    bool folder = false;
    std::string etag;

    // To be appended to its folder's URL.
    std::string segment() const;
};

// Regular files, folders, and links to files beneath the root, in the order of their names.
// Links to folders are left out, so there are no loops. Nothing means that errno tells why not.
std::optional<std::vector<FolderEntry>> list_folder(Fd folder, const Path& path,
                                                    const ListingRules& rules);

}  // namespace ds
