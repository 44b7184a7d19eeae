// Turns what an FTP server replied during one transfer into the terms of HTTP.
#pragma once

#include "base/curl.hpp"
#include "source/request.hpp"

namespace ds {

// A listing that has only the minute or the day of the time gives the start of this.
std::string ftp_etag(size_t size, std::string_view time_digits);

class FtpReplies {
public:
    void add(std::string_view line);

    // False if the transfer failed for a cause that is not the server's answer.
    bool conclude(CURLcode result, const Request& request, Response& response) const;

private:
    void describe_file(const Request& request, Response& response) const;

    std::string last_;
    std::string time_;  // YYYYMMDDHHMMSS
    std::optional<size_t> size_;
};

}  // namespace ds
