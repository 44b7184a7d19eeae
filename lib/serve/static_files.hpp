// Serves the built-in style sheet and scripts, and the operator's own files under /static/.
#pragma once

#include "serve/exchange.hpp"

namespace ds {

// The names of the files in the static folder that the page uses by itself. Each may be empty.
struct Branding {
    std::string logo;
    std::string style;
    std::string icon;
};

// Throws if the folder cannot be read. An empty path gives no branding.
Branding branding_in(const Path& folder);

// Returns nothing if the route names no such file. Hidden files are not served, and no symbolic
// link is followed out of the folder.
std::optional<WebResponse> static_file(std::string_view route, const Path& folder);

}  // namespace ds
