// Defines the request and the response that the HTTP server and the CGI program share.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/strings.hpp"
#include "url/address.hpp"

namespace ds {

enum class HttpStatus : unsigned {
    ok = 200,
    accepted = 202,
    partial = 206,
    bad_request = 400,
    forbidden = 403,
    not_found = 404,
    method_not_allowed = 405,
    too_large = 413,
    unsupported_type = 415,
    bad_range = 416,
    unavailable = 503,
    timed_out = 504,
};

constexpr size_t longest_body = size_t{1} << 20;

struct WebRequest {
    std::string method;
    std::string path;    // relative to the root, without a leading slash
    std::string root;    // the prefix for links to the root; empty or ending in a slash
    std::string origin;  // scheme and host, as the visitor gave them
    std::optional<Address> peer;
    bool is_from_socket = false;  // it came through a Unix socket
    std::string remote_user;      // the name that the web server gives to a CGI program

    // Returns each value that the request has for the header.
    std::function<std::vector<std::string>(std::string_view name)> headers;

    // Returns the parameter's decoded value, or an empty string if it is absent.
    std::function<std::string(std::string_view name)> parameter;

    // Returns true if the visitor has closed the connection.
    std::function<bool()> has_hung_up;

    // It is cut after one byte more than `longest_body`.
    std::string body;

    std::string header(std::string_view name) const { return join(headers(name), ", "); }
};

struct FilePart {
    Fd file;
    uint64_t offset = 0;
    uint64_t size = 0;
};

struct WebResponse {
    HttpStatus status = HttpStatus::ok;
    std::string type;
    std::string body;
    std::vector<std::pair<std::string, std::string>> headers;
    std::optional<FilePart> file;  // is sent instead of `body`

    // Adds the header unless the response has it already.
    void add_default(std::string_view name, std::string_view value) {
        if (std::ranges::count(headers, name,
                               [](const auto& one) { return std::string_view(one.first); }) == 0) {
            headers.emplace_back(name, value);
        }
    }
};

using WebHandler = std::function<WebResponse(WebRequest)>;

constexpr const char* json_type = "application/json";

// A failure whose message is meant for the visitor. The message may be the key of a phrase.
class WebError : public std::runtime_error {
public:
    WebError(HttpStatus status, const std::string& message)
        : std::runtime_error(message), status_(status) {}

    HttpStatus status() const { return status_; }

private:
    HttpStatus status_;
};

}  // namespace ds
