// Reads a response that a program printed or a query returned.
#pragma once

#include "response/response.hpp"

namespace ds {

// It starts with a status line or with CGI headers, in CRLF or LF. Interim responses before it
// are passed over. Nothing if it has no such head.
// A compressed body is decoded. A response that ends too early comes back as a failure, unless
// it is known to have been cut at a limit.
std::optional<Response> parse_raw_response(std::string_view bytes, size_t body_limit,
                                           bool was_cut = false);

}  // namespace ds
