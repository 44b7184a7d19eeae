#include "policy/raw_response.hpp"

namespace ds {
namespace {

constexpr int64_t found_elsewhere = 302;
constexpr int64_t highest_status = 599;

bool is_header(std::string_view line) {
    const std::string_view name = cut(line, ':').first;
    const auto in_name = [](char c) { return is_alnum(c) || contains("-_.", {&c, 1}); };
    return !name.empty() && name.size() < line.size() && std::ranges::all_of(name, in_name);
}

// Takes the head, with its empty line, off the bytes.
std::optional<Response> take_head(std::string_view& bytes) {
    Response response;
    const bool has_status_line = bytes.starts_with("HTTP/");
    for (bool first = true; !bytes.empty(); first = false) {
        auto [line, rest] = cut(bytes, '\n');
        bytes = rest;
        line.remove_suffix(line.ends_with('\r') ? 1 : 0);
        if (line.empty()) {
            break;
        }
        if (!(first ? has_status_line : is_space(line.front())) && !is_header(line)) {
            return std::nullopt;
        }
        response.add_header_line(line);
    }

    const std::string_view stated = first_value(response.headers, "status");
    if (!has_status_line && !stated.empty()) {
        response.status = to_number<int64_t>(stated.substr(0, 3)).value_or(0);
    } else if (!has_status_line && find_field(response.headers, "location") != nullptr) {
        response.status = found_elsewhere;
    } else if (!has_status_line && find_field(response.headers, "content-type") != nullptr) {
        response.status = status::ok;
    }
    return response.status >= 100 && response.status <= highest_status
               ? std::optional(std::move(response))
               : std::nullopt;
}

// As curl -i prints them: 1xx, a proxy's consent, a challenge that it answered, a redirect that it
// followed. A document may itself start with a status line, but it has a type.
bool is_interim(const Response& response) {
    return response.status / 100 != 2 || find_field(response.headers, "content-type") == nullptr;
}

}  // namespace

std::optional<Response> parse_raw_response(std::string_view bytes, size_t body_limit) {
    bytes = without_bom(bytes);
    std::optional<Response> response = take_head(bytes);
    while (response && bytes.starts_with("HTTP/") && is_interim(*response)) {
        response = take_head(bytes);
    }
    if (response) {
        response->truncated = bytes.size() > body_limit;
        response->body = bytes.substr(0, body_limit);
    }
    return response;
}

}  // namespace ds
