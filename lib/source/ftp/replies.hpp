// Translates an FTP server's replies during one transfer into an HTTP status and headers.
#pragma once

#include "base/curl.hpp"
#include "source/request.hpp"

namespace ds {

// Makes an ETag from a file's size and time. If a listing gives the time only to the minute or the
// day, its ETag is a prefix of the full one.
std::string ftp_etag(size_t size, std::string_view time_digits);

class FtpReplies {
public:
    void add(std::string_view line);

    // Sets the response's status and headers from the replies. Returns false if the transfer failed
    // for a reason other than a reply of the server.
    bool conclude(CURLcode result, const Request& request, Response& response) const;

private:
    void describe_file(const Request& request, Response& response) const;

    std::string last_;
    std::string time_;  // YYYYMMDDHHMMSS
    std::optional<size_t> size_;
};

}  // namespace ds
