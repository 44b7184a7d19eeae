// Files and folders on FTP servers. Each may take several transfers.
#pragma once

#include "source/request.hpp"

namespace ds {

class Ftp {
public:
    explicit Ftp(Get transfer) : transfer_(std::move(transfer)) {}

    // A folder's response has entries. If `may_be_folder`, a folder that is named without its
    // slash redirects. A listing's links never do, so that they cannot lead round in a loop.
    void get(Request request, bool may_be_folder, Done done);

private:
    void list(Request request, Done done);
    void retrieve(Request request, Done done);
    void add_entries(const Request& request, Response& response);
    bool leads_back_up(const std::string& url, std::string_view unique);

    Get transfer_;
    StringSet without_mlsd_;          // origins
    StringMap<std::string> uniques_;  // of folders, by URL
};

}  // namespace ds
