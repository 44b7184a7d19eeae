// Keeps responses as files, and answers from them while they are fresh.
#pragma once

#include <functional>

#include "response/response.hpp"

namespace ds {

// Relative to a root, and without its ending. No two URLs share it, and none leads upwards.
Path mirror_name(std::string_view url);

std::optional<Response> read_mirror(const MirrorSettings& mirror, std::string_view url,
                                    size_t limit);

// Whether a 304 would leave the mirror without this document.
bool mirror_lacks(const MirrorSettings& mirror, std::string_view url);

// Transient failures change nothing. Throws if a file cannot be written.
void write_mirror(const MirrorSettings& mirror, std::string_view url, const Response& response);

// Within a run, what would replace or remove a copy waits in `folder` for the deletion guard.
// `page` is the URL that the ledger knows the document by.
void write_mirror_later(const Path& folder, std::string_view page, const MirrorSettings& mirror,
                        std::string_view url, const Response& response);

// Is given a page and the digest of the body that waits for it, or an empty one for a removal.
using PassedGuard = std::function<bool(const std::string& page, std::string_view digest)>;

// Writes what has waited in the folder and has passed the guard, and drops the rest.
void settle_mirror(const Path& folder, const PassedGuard& passed);

}  // namespace ds
