// A request and its response, the same for the server and for a CGI.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace ds {

enum class HttpStatus : unsigned {
    ok = 200,
    bad_request = 400,
    forbidden = 403,
    not_found = 404,
    method_not_allowed = 405,
    unavailable = 503,
    timed_out = 504,
};

struct WebRequest {
    std::string method;
    std::string path;    // below the root, without a slash before it
    std::string root;    // how a page refers to the root; empty or with a slash at its end
    std::string origin;  // scheme and host, as the visitor gave them

    // Decoded. Empty if it is absent.
    std::function<std::string(std::string_view name)> parameter;

    // Whether the visitor has closed the connection.
    std::function<bool()> has_hung_up;
};

struct WebResponse {
    HttpStatus status = HttpStatus::ok;
    std::string type;
    std::string body;
    std::vector<std::pair<std::string, std::string>> headers;
};

using WebHandler = std::function<WebResponse(const WebRequest&)>;

// A failure whose message is meant for the visitor.
class WebError : public std::runtime_error {
public:
    WebError(HttpStatus status, const std::string& message)
        : std::runtime_error(message), status_(status) {}

    HttpStatus status() const { return status_; }

private:
    HttpStatus status_;
};

}  // namespace ds
