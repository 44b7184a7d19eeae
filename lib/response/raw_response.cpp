#include "response/raw_response.hpp"

#include "record/json.hpp"
#include "response/content_coding.hpp"

namespace ds {
namespace {

constexpr int64_t found_elsewhere = 302;
constexpr int64_t highest_status = 599;

bool is_header(std::string_view line) {
    const std::string_view name = cut(line, ':').first;
    const auto in_name = [](char c) { return is_alnum(c) || contains("-_.", {&c, 1}); };
    return !name.empty() && name.size() < line.size() && std::ranges::all_of(name, in_name);
}

// Parses the status line and the headers, and removes them and the empty line from `bytes`.
std::optional<Response> take_head(std::string_view& bytes) {
    Response response;
    const bool has_status_line = bytes.starts_with("HTTP/");
    bool has_line_end = false;
    bool has_empty_line = false;
    for (bool first = true; !bytes.empty(); first = false) {
        auto [line, rest] = cut(bytes, '\n');
        has_line_end = line.size() < bytes.size();
        bytes = rest;
        line.remove_suffix(line.ends_with('\r') ? 1 : 0);
        if (line.empty()) {
            has_empty_line = has_line_end;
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
    if (response.status < 100 || response.status > highest_status) {
        return std::nullopt;
    }
    // Scripts often omit the empty line after a redirect or an error. That is accepted, because the
    // body of such a response is not used.
    const bool ended = has_empty_line || response.status >= status::client_error ||
                       (has_line_end && response.status / 100 == 3);
    return ended ? std::move(response) : broken_off("in its headers");
}

// Decodes the body and adds it to the response. Text that cannot be decoded is taken as it is,
// because curl --compressed prints the original Content-Encoding and Content-Length above a body
// that it has already decoded.
Response with_body(Response response, std::string_view bytes, size_t limit, bool was_cut) {
    const std::string codings = response.codings();
    ContentDecoder decoder(codings, [&](std::string_view piece) {
        response.truncated = piece.size() > limit - response.body.size();
        response.body += piece.substr(0, limit - response.body.size());
        return !response.truncated;
    });
    const bool sound = decoder.feed(bytes);
    const bool whole = sound && decoder.is_at_end();
    if (!whole && !response.truncated && bytes.size() > 1 && is_valid_utf8(bytes)) {
        response.truncated = bytes.size() > limit;
        response.body = bytes.substr(0, limit);
    } else if (!whole && !response.truncated && !(sound && was_cut)) {
        return broken_off("in its compressed body");
    }
    response.truncated = response.truncated || was_cut;

    const auto announced = to_number<size_t>(first_value(response.headers, "content-length"));
    if ((codings.empty() || response.body != bytes) && !response.truncated &&
        announced > bytes.size()) {
        return broken_off(fmt::format("after {} of the {} bytes that Content-Length announces",
                                      bytes.size(), *announced));
    }
    return response;
}

// Returns true for a response that curl -i may print before the final one: a 1xx, a proxy's answer
// to CONNECT, a login challenge or a redirect. A 2xx with a Content-Type is final, even if its body
// starts with a status line.
bool is_interim(const Response& response) {
    return response.status / 100 != 2 || find_field(response.headers, "content-type") == nullptr;
}

}  // namespace

std::optional<Response> parse_raw_response(std::string_view bytes, size_t body_limit,
                                           bool was_cut) {
    bytes = without_bom(bytes);
    std::optional<Response> response = take_head(bytes);
    while (response && bytes.starts_with("HTTP/") && is_interim(*response)) {
        response = take_head(bytes);
    }
    if (response && response->status / 100 == 2) {
        return with_body(std::move(*response), bytes, body_limit, was_cut);
    }
    return response;
}

}  // namespace ds
