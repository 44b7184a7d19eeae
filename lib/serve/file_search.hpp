// Serves the search for file names on FTP sites, as a page and as JSON.
#pragma once

#include "base/store.hpp"
#include "serve/exchange.hpp"

namespace ds {

bool has_ftp_sites(const Store& store);

// Throws WebError.
WebResponse file_search_json(const WebRequest& request, const Store& store, size_t queue_position);
WebResponse file_search_page(const WebRequest& request, const Store& store, std::string_view title,
                             size_t queue_position);

}  // namespace ds
