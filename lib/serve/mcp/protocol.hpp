// Speaks the Model Context Protocol, in the revisions 2026-07-28 and 2025-11-25. It keeps no state:
// a request of the newer revision names that revision itself, and any other is of the older one.
#pragma once

#include "serve/exchange.hpp"
#include "serve/mcp/tools.hpp"

namespace ds {

struct McpReply {
    HttpStatus status = HttpStatus::accepted;
    std::string json;  // empty if the message needs no answer
};

// `request` is null unless the message came over HTTP, whose headers must then agree with it.
McpReply answer_mcp(const Library& library, std::string_view message, const WebRequest* request);

}  // namespace ds
