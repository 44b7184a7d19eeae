// Adds the response for a file or a folder.
#pragma once

#include <functional>

#include "access/file_rights.hpp"
#include "scope/scope.hpp"

namespace ds {

struct FileOptions {
    Path store;                  // the store's folder, which is left out of listings
    bool leaves_unread = false;  // only the start is read of any file that no parser reads
    const std::function<void(const Record&)>& emit;  // gets the parts of a long listing or mbox
    FileRights& rights;

    // What the request says of the file when it was last read.
    std::string known_etag;
    std::string known_digest;
};

// A folder's record is not a document. It has a link to each entry.
void fetch_file(Record& record, const Route& route, const Verdict& verdict, const Config& config,
                const FileOptions& options);

}  // namespace ds
