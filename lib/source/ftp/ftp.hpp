// Fetches files and folders from FTP servers. One request may take several transfers.
#pragma once

#include "source/request.hpp"

namespace ds {

class Ftp {
public:
    explicit Ftp(Get transfer) : transfer_(std::move(transfer)) {}

    // The response for a folder has its entries. If `may_be_folder` is set and the URL names a
    // folder without the final slash, the response redirects to the URL with the slash. It is not
    // set for URLs that come from a listing, so that symbolic links cannot lead into a loop.
    void get(Request request, bool may_be_folder, Done done);

private:
    void list(Request request, Done done);
    void retrieve(Request request, Done done);
    void add_entries(const Request& request, Response& response);
    bool leads_back_up(const std::string& url, std::string_view unique);

    Get transfer_;
    StringSet without_mlsd_;          // the origins that do not support MLSD
    StringMap<std::string> uniques_;  // each folder's "unique" fact from MLSD, by URL
};

}  // namespace ds
