// Reads a response that a program printed or a query returned.
#pragma once

#include "response/response.hpp"

namespace ds {

// `bytes` must start with a status line or with CGI headers; otherwise this returns nothing. Lines
// may end with CRLF or LF. Interim responses are skipped, and a compressed body is decoded. A
// response that ends too early is returned as a failure, unless `was_cut` says that the caller cut
// it at a limit.
std::optional<Response> parse_raw_response(std::string_view bytes, size_t body_limit,
                                           bool was_cut = false);

}  // namespace ds
