// Opens files beneath a root and lists folders, the same way for a walk and for a crawl.
#pragma once

#include <sys/stat.h>

#include <functional>

#include "access/file_rights.hpp"
#include "base/file.hpp"

namespace ds {

// Opens a path that must lie beneath `root`, or any path if `root` is empty. On failure, sets
// errno, to EXDEV if a symbolic link leads out of the root. Never blocks, even on a named pipe.
Fd open_beneath(const Path& root, const Path& path);

// Returns a validator that changes whenever the file's size, modification time or change time does.
std::string file_etag(const struct stat& status);

// Whether two validators of one file have the same size and modification time.
bool differ_only_in_change_time(std::string_view one, std::string_view other);

struct ListingRules {
    Path root;
    Path store;  // the store's folder, which is never listed
    bool hidden_files = false;
    FileRights* rights = nullptr;  // if set, each file's validator covers its rights too
};

struct FolderEntry {
    // Only symbolic links to files beneath the root are followed, so there are no loops.
    enum class Kind { file, folder, unfollowed_link };

    std::string name;
    Kind kind = Kind::file;
    std::string etag;
    bool is_open_to_all = true;  // by its mode; not known for a folder

    // Returns the text to append to the folder's URL.
    std::string segment() const;
};

// Visits the entries in the order of their names. If the folder cannot be read, visits nothing,
// sets errno and returns false.
bool list_folder(Fd folder, const Path& path, const ListingRules& rules,
                 const std::function<void(FolderEntry)>& visit);

}  // namespace ds
