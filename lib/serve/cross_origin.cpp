#include "serve/cross_origin.hpp"

#include "url/identity.hpp"

namespace ds {
namespace {

// Returns the origin as browsers write it.
std::string checked_origin(const std::string& text, std::string_view option) {
    const auto url = parse_url(text);
    if (!url || !traits_of(url->text()).is_web_site || url->path.size() > 1 || url->query ||
        contains(text, "*")) {
        fail("{} must be a scheme and a host, such as https://intranet.example, not \"{}\"", option,
             text);
    }
    std::string origin = normalised(*url).text();
    origin.pop_back();
    return origin;
}

}  // namespace

CrossOrigin::CrossOrigin(std::span<const std::string> open,
                         std::span<const std::string> private_ones) {
    for (const std::string& text : open) {
        open_.push_back(text == "*" ? text : checked_origin(text, "--allow-origin"));
    }
    for (const std::string& text : private_ones) {
        private_.push_back(checked_origin(text, "--allow-private-origin"));
    }
}

bool CrossOrigin::is_private(const std::string& origin) const {
    return std::ranges::count(private_, origin) > 0;
}

bool CrossOrigin::allows(const WebRequest& request) const {
    const std::string origin = open_.empty() && private_.empty() ? "" : request.header("Origin");
    return !origin.empty() && (is_private(origin) || std::ranges::count(open_, origin) > 0 ||
                               std::ranges::count(open_, "*") > 0);
}

bool CrossOrigin::is_nameless(const WebRequest& request) const {
    return allows(request) && !is_private(request.header("Origin"));
}

void CrossOrigin::add_headers(const WebRequest& request, WebResponse& response) const {
    if ((open_.empty() && private_.empty()) ||
        !(request.path.starts_with("api/") || request.path == "mcp")) {
        return;
    }
    response.headers.emplace_back("Vary", "Origin");
    if (!allows(request)) {
        return;
    }
    const std::string origin = request.header("Origin");
    const bool is_named = is_private(origin) || std::ranges::count(open_, origin) > 0;
    response.headers.emplace_back("Access-Control-Allow-Origin", is_named ? origin : "*");
    if (is_private(origin)) {
        response.headers.emplace_back("Access-Control-Allow-Credentials", "true");
    }
}

}  // namespace ds
