#include "serve/cgi.hpp"

#include <microhttpd.h>
#include <poll.h>
#include <unistd.h>

#include "base/file.hpp"
#include "base/strings.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

std::string_view meta_variable(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

std::string cgi_parameter(std::string_view name) {
    for (const std::string_view pair : split(meta_variable("QUERY_STRING"), "&")) {
        if (const auto [key, value] = cut(pair, '='); key == name) {
            return percent_decoded(replaced(value, "+", " "));
        }
    }
    return {};
}

// Returns the script's path with exactly one slash at each end, so that it cannot name another
// host.
std::string script_root() {
    std::string root = "/";
    for (const std::string_view segment : split(meta_variable("SCRIPT_NAME"), "/")) {
        root += percent_encoded(segment, file_name_set) + '/';
    }
    return root;
}

std::string script_origin() {
    const bool secure = equals_nocase(meta_variable("HTTPS"), "on");
    std::string host(meta_variable("HTTP_HOST"));
    if (host.empty()) {
        host = fmt::format("{}:{}", meta_variable("SERVER_NAME"), meta_variable("SERVER_PORT"));
    }
    return (secure ? "https://" : "http://") + host;
}

bool is_output_closed() {
    pollfd output{STDOUT_FILENO, 0, 0};
    return poll(&output, 1, 0) > 0;
}

}  // namespace

bool is_cgi() {
    return meta_variable("GATEWAY_INTERFACE").starts_with("CGI/");
}

bool redirect_bare_cgi_query() {
    const std::string_view query = meta_variable("QUERY_STRING");
    if (!is_cgi() || query.empty() || contains(query, "=")) {
        return false;
    }
    write_all(STDOUT_FILENO, fmt::format("Status: 303 See Other\r\nLocation: {}{}?q={}\r\n\r\n",
                                         percent_encoded(script_origin(), query_set), script_root(),
                                         percent_encoded(query, query_set)));
    return true;
}

void answer_cgi(const WebHandler& handler) {
    const std::string_view path = meta_variable("PATH_INFO");
    const std::string_view method = meta_variable("REQUEST_METHOD");
    const WebResponse response =
        handler({.method = std::string(method),
                 .path = std::string(path.substr(path.starts_with('/') ? 1 : 0)),
                 .root = script_root(),
                 .origin = script_origin(),
                 .languages = std::string(meta_variable("HTTP_ACCEPT_LANGUAGE")),
                 .parameter = cgi_parameter,
                 .has_hung_up = is_output_closed});

    const auto status = static_cast<unsigned>(response.status);
    std::string out =
        fmt::format("Status: {} {}\r\nContent-Type: {}\r\nContent-Length: {}\r\n", status,
                    MHD_get_reason_phrase_for(status), response.type, response.body.size());
    for (const auto& [name, value] : response.headers) {
        out += fmt::format("{}: {}\r\n", name, value);
    }
    out += "\r\n";
    out += method == "HEAD" ? "" : response.body;
    if (!write_all(STDOUT_FILENO, out) && errno != EPIPE) {
        fail_errno("cannot write the response");
    }
}

}  // namespace ds
