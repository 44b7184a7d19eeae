// Serves the search for file names on FTP sites, as a page and as JSON.
#pragma once

#include "access/reader_identity.hpp"
#include "base/store.hpp"
#include "serve/exchange.hpp"

namespace ds {

bool has_ftp_sites(const Store& store);

// Throws WebError.
struct FileInquiry {
    const WebRequest& request;
    const ReaderIdentity& reader;
    const Store& store;
    size_t queue_position;
};

WebResponse file_search_json(const FileInquiry& inquiry);
WebResponse file_search_page(const FileInquiry& inquiry, std::string_view title);

}  // namespace ds
