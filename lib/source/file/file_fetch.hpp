// Adds the response for a file or a folder.
#pragma once

#include <functional>

#include "scope/scope.hpp"

namespace ds {

struct FileOptions {
    Path store;                  // the store's folder, which is left out of listings
    bool leaves_unread = false;  // only the start is read of any file that no parser reads
    const std::function<void(const Record&)>& emit;  // gets the parts of a long listing or mbox
};

// A folder's record is not a document. It has a link to each entry.
void fetch_file(Record& record, const Route& route, const Verdict& verdict, const Config& config,
                const FileOptions& options);

}  // namespace ds
