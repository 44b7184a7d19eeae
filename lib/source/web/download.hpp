// What has come of one body: decoded, capped, and checked for being whole.
#pragma once

#include "response/content_coding.hpp"
#include "source/request.hpp"
#include "source/web/body_buffer.hpp"

namespace ds {

class Download {
public:
    // The response has its headers. It, the request and `in_memory` must outlive the download.
    Download(const Request& request, Response& response, size_t& in_memory);

    // False if no more is wanted, or if the bytes are damaged.
    bool take(std::string_view bytes) { return decoder_.feed(bytes); }

    // Gives the response its body, or makes it a failure if the body is not whole.
    void finish();

private:
    bool store(std::string_view bytes);

    const Request& request_;
    Response& response_;
    BodyBuffer buffer_;
    ContentDecoder decoder_;
    size_t size_ = 0;
    std::string disk_error_;
};

}  // namespace ds
