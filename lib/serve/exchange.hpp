// Defines the request and the response that the HTTP server and the CGI program share.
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
    std::string path;       // relative to the root, without a leading slash
    std::string root;       // the prefix for links to the root; empty or ending in a slash
    std::string origin;     // scheme and host, as the visitor gave them
    std::string languages;  // the header Accept-Language

    // Returns the parameter's decoded value, or an empty string if it is absent.
    std::function<std::string(std::string_view name)> parameter;

    // Returns true if the visitor has closed the connection.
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
