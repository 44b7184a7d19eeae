// Describes a request to a server, for any protocol.
#pragma once

#include <functional>

#include "response/response.hpp"
#include "scope/scope.hpp"

namespace ds {

// The bytes from `begin` up to, but not including, `end`.
struct Range {
    size_t begin = 0;
    size_t end = 0;
};

// These stand for the FTP commands LIST, MLSD and LIST -lR.
enum class ListCommand { plain, machine, recursive };

struct PostedForm {
    std::string body;
    std::string page;  // the URL of the page with the form
};

struct Request {
    std::string url;
    const SourceSettings* settings = nullptr;
    size_t limit = 0;  // the largest body, in bytes after decoding
    bool head = false;
    bool with_credentials = false;
    // The address guard, which decides the addresses that ds may connect to. It is null for a host
    // that the administrator named.
    const Scope* guard = nullptr;
    std::string etag;
    std::optional<Time> modified;
    std::optional<Range> range;
    std::optional<PostedForm> form;
    ListCommand list_command = ListCommand::plain;
    // Is called once the start of a long body has arrived. If it returns false, the rest of the
    // body is not fetched.
    std::function<bool(const Response& head, std::string_view start)> wants_rest;
    bool is_start = true;  // the URL is a start URL, or one redirects to it
    bool uses_mirror = true;
    std::string page;  // the document's URL in the ledger; empty outside a run
    int spool = -1;    // if set, the body goes to this file instead of into the response
};

constexpr size_t longest_listing = size_t{256} << 20;

using Done = std::function<void(Response)>;
using Get = std::function<void(Request, Done)>;

}  // namespace ds
