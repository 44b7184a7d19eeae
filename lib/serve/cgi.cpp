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

std::vector<std::string> cgi_headers(std::string_view name) {
    std::string variable = name == "Content-Type" ? "" : "HTTP_";
    std::ranges::transform(name, std::back_inserter(variable), [](char c) {
        return c == '-' ? '_' : static_cast<char>(std::toupper(c));
    });
    const char* value = std::getenv(variable.c_str());
    return value == nullptr ? std::vector<std::string>() : std::vector<std::string>{value};
}

// Returns false, with errno set, if the output fails.
bool write_part(const FilePart& part) {
    constexpr uint64_t piece_size = uint64_t{256} << 10;
    lseek(part.file.get(), static_cast<off_t>(part.offset), SEEK_SET);
    for (uint64_t left = part.size; left > 0;) {
        const auto piece = read_up_to(part.file.get(), std::min(left, piece_size));
        if (!piece || piece->empty()) {
            fail("the file could not be read to its end");
        }
        if (!write_all(STDOUT_FILENO, *piece)) {
            return false;
        }
        left -= piece->size();
    }
    return true;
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
    const size_t length =
        method == "POST"
            ? to_number<size_t>(meta_variable("CONTENT_LENGTH")).value_or(longest_body + 1)
            : 0;
    const WebResponse response = handler(
        {.method = std::string(method),
         .path = std::string(path.substr(path.starts_with('/') ? 1 : 0)),
         .root = script_root(),
         .origin = script_origin(),
         .peer = parse_address(meta_variable("REMOTE_ADDR")),
         .remote_user = std::string(meta_variable("REMOTE_USER")),
         .headers = cgi_headers,
         .parameter = cgi_parameter,
         .has_hung_up = is_output_closed,
         .body = read_up_to(STDIN_FILENO, std::min(length, longest_body + 1)).value_or("")});

    const auto status = static_cast<unsigned>(response.status);
    std::string out = fmt::format("Status: {} {}\r\nContent-Type: {}\r\nContent-Length: {}\r\n",
                                  status, MHD_get_reason_phrase_for(status), response.type,
                                  response.file ? response.file->size : response.body.size());
    for (const auto& [name, value] : response.headers) {
        out += fmt::format("{}: {}\r\n", name, value);
    }
    out += "\r\n";
    out += method == "HEAD" ? "" : response.body;
    const bool has_part = response.file && method != "HEAD";
    if (!(write_all(STDOUT_FILENO, out) && (!has_part || write_part(*response.file))) &&
        errno != EPIPE) {
        fail_errno("cannot write the response");
    }
}

}  // namespace ds
