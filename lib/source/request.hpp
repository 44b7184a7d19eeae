// What is asked of a server, by any protocol.
#pragma once

#include <functional>

#include "response/response.hpp"
#include "scope/scope.hpp"

namespace ds {

// From `begin` up to `end`.
struct Range {
    size_t begin = 0;
    size_t end = 0;
};

// LIST, MLSD and LIST -lR.
enum class ListCommand { plain, machine, recursive };

struct Request {
    std::string url;
    const SourceSettings* settings = nullptr;
    size_t limit = 0;  // of decoded bytes
    bool head = false;
    bool with_credentials = false;
    // Decides which addresses may be connected to. Null for a host that the operator named.
    const Scope* guard = nullptr;
    std::string etag;
    std::optional<Time> modified;
    std::optional<Range> range;
    ListCommand list_command = ListCommand::plain;
    // Is asked about a long body once its start has come. If it says no, the rest is not fetched.
    std::function<bool(const Response& head, std::string_view start)> wants_rest;
    bool is_start = true;  // no link has led to it, though redirects may have
    bool uses_mirror = true;
    std::string page;  // within a run, the URL that the ledger knows the document by
    int spool = -1;    // a file that takes the body, which the response then lacks
};

constexpr size_t longest_listing = size_t{256} << 20;

using Done = std::function<void(Response)>;
using Get = std::function<void(Request, Done)>;

}  // namespace ds
