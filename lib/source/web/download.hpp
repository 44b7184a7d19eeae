// Receives one response body: decodes it, limits its size, and checks that it is complete.
#pragma once

#include "response/content_coding.hpp"
#include "source/request.hpp"
#include "source/web/body_buffer.hpp"

namespace ds {

class Download {
public:
    // `response` must already have its headers. All three arguments must outlive the Download.
    Download(const Request& request, Response& response, size_t& in_memory);

    // Returns false if no more bytes are wanted, or if the bytes are damaged.
    bool take(std::string_view bytes) { return decoder_.feed(bytes); }

    // Moves the body into the response, or turns the response into a failure if the body is
    // incomplete.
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
