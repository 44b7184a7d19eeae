// Keeps responses as files, and answers requests from those files while they are fresh.
#pragma once

#include <functional>

#include "response/response.hpp"

namespace ds {

// Returns the path of a URL's copy, relative to the mirror's root and without ".body" or ".header".
// No two URLs have the same path, and no path leads out of the root.
Path mirror_name(std::string_view url);

std::optional<Response> read_mirror(const MirrorSettings& mirror, std::string_view url,
                                    size_t limit);

// Returns true if the mirror needs a copy of this URL, which a 304 response would not supply.
bool mirror_lacks(const MirrorSettings& mirror, std::string_view url);

// Stores the response. A transient failure changes nothing. Throws if a file cannot be written.
void write_mirror(const MirrorSettings& mirror, std::string_view url, const Response& response);

// Works like write_mirror(), but a response that would replace or remove a copy waits in `folder`
// until the deletion guard has decided. `page` is the document's URL in the ledger.
void write_mirror_later(const Path& folder, std::string_view page, const MirrorSettings& mirror,
                        std::string_view url, const Response& response);

void remove_from_mirror(const MirrorSettings& mirror, std::string_view url);
void drop_deferred_copy(const Path& folder, std::string_view page);

// Returns true if the deletion guard has let the change to `page` through. `digest` is that of the
// waiting body, or is empty for a removal.
using PassedGuard = std::function<bool(const std::string& page, std::string_view digest)>;

// Applies the changes in `folder` that have passed the deletion guard, and drops the others.
void settle_mirror(const Path& folder, const PassedGuard& passed);

}  // namespace ds
