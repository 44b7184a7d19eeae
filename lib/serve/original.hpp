// Serves the file behind a hit, to a reader whom the file system still lets read it.
#pragma once

#include "config/config.hpp"
#include "search/hit.hpp"
#include "serve/exchange.hpp"

namespace ds {

// Returns the path by which people open a file, or an empty text for another kind of URL. For a
// message or a member, that is the path of its mailbox or its archive.
std::string shown_path(std::string_view url);

// Whether the hit is a file within its source, or a member of such a file.
bool has_original(const Hit& hit);

// Returns nothing if the file is gone, has left its source or is closed to the reader. `config`
// gives the login for a share.
std::optional<WebResponse> original_of(const Hit& hit, const ReaderIdentity& reader,
                                       const WebRequest& request,
                                       const std::function<Config()>& config);

}  // namespace ds
