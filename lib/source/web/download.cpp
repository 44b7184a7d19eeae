#include "source/web/download.hpp"

#include "response/unread.hpp"

namespace ds {
namespace {

std::optional<size_t> announced_size(const Response& response) {
    return to_number<size_t>(first_value(response.headers, "content-length"));
}

}  // namespace

// Only a 2xx body is decoded. An error page is never used, so damage in it must not be a failure.
Download::Download(const Request& request, Response& response, size_t& in_memory)
    : request_(request),
      response_(response),
      buffer_(in_memory),
      decoder_(response.status / 100 == 2 ? response.codings() : "",
               [this](std::string_view bytes) { return store(bytes); }) {
    if (request.spool < 0) {
        buffer_.expect(std::min(announced_size(response).value_or(0), request.limit));
    }
}

// The size limit is enforced here, after decoding, so that it also holds for chunked and compressed
// bodies.
bool Download::store(std::string_view bytes) {
    const std::string_view taken = bytes.substr(0, request_.limit - size_);
    if (!(request_.spool >= 0 ? write_all(request_.spool, taken) : buffer_.append(taken))) {
        disk_error_ = describe_errno(errno);
        return false;
    }
    const bool had_start = size_ > unread_start_bytes;
    size_ += taken.size();
    response_.truncated = taken.size() < bytes.size();
    if (!had_start && size_ > unread_start_bytes && request_.wants_rest &&
        !request_.wants_rest(response_, buffer_.start().substr(0, unread_start_bytes))) {
        response_.unread_size = announced_size(response_).value_or(unread_start_bytes);
        response_.truncated = true;
    }
    return !response_.truncated;
}

void Download::finish() {
    auto body = disk_error_.empty() ? buffer_.take() : std::nullopt;
    if (!body) {
        const std::string cause = disk_error_.empty() ? describe_errno(errno) : disk_error_;
        response_ = {.status = status::unavailable,
                     .failure = because(
                         code::file,
                         "cannot store the download in a temporary file under TMPDIR: " + cause)};
    } else if (!response_.truncated && !decoder_.is_at_end()) {
        response_ = broken_off("in its compressed body, or is damaged there");
    } else {
        response_.body = std::move(*body);
    }
}

}  // namespace ds
