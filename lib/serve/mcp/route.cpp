// Answers the route /mcp.
#include "serve/mcp/protocol.hpp"
#include "serve/site.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

// A hostile page can point its own host name at this server, so the Host header proves nothing.
// Only the public address, a number and localhost are surely this server's own.
bool comes_from_own_page(const WebRequest& request, const std::string& public_url) {
    const std::string origin = request.header("Origin");
    if (!public_url.empty() && origin + '/' == normalise(std::string(origin_of(public_url)))) {
        return true;
    }
    const std::string host = parse_url(origin).value_or(Url()).host.value_or("");
    return equals_nocase(origin, request.origin) && (host == "localhost" || parse_address(host));
}

}  // namespace

WebResponse SearchSite::mcp(const Inquiry& inquiry) const {
    const WebRequest& request = inquiry.request;
    if (!request.headers("Origin").empty() && !comes_from_own_page(request, settings_.url) &&
        !settings_.origins.allows(request)) {
        throw WebError(HttpStatus::forbidden,
                       "this origin may not use the server; see --allow-origin and --url");
    }
    if (request.method != "POST") {
        throw WebError(HttpStatus::method_not_allowed,
                       "this address is for assistants that speak MCP, and takes only POST");
    }
    if (request.body.size() > longest_body) {
        throw WebError(HttpStatus::too_large, "a message may have at most 1 MiB");
    }
    if (!equals_nocase(trim(cut(request.header("Content-Type"), ';').first), json_type)) {
        throw WebError(HttpStatus::unsupported_type, "the Content-Type must be application/json");
    }

    const Library library{catalog_[inquiry.parameters["domain"]].service(),
                          inquiry.reader.get(),
                          defaults_for(inquiry),
                          settings_.page.openings.copies,
                          true,
                          [&](const LoggedSearch& search) { monitor_.note_search(search); }};
    McpReply reply = answer_mcp(library, request.body, &request);
    return {reply.status, json_type, std::move(reply.json)};
}

}  // namespace ds
