#include "serve/mcp/protocol.hpp"

#include "base/base64.hpp"
#include "base/utf8.hpp"

namespace ds {
namespace {

constexpr std::string_view stateless_revision = "2026-07-28";
constexpr std::string_view handshake_revision = "2025-11-25";

// For a server that has only tools, these are the same as the revision with a handshake.
bool has_handshake(std::string_view revision) {
    return is_one_of(revision, {handshake_revision, "2025-06-18"});
}

constexpr std::string_view instructions =
    "This server searches the organisation's own documents, and shows only those that the user may "
    "read. Call search first, and fetch only if its passages are not enough. Cite the links.";

// The tools change only with the program.
constexpr int64_t cache_milliseconds = 3'600'000;

enum class RpcCode {
    parse = -32700,
    request = -32600,
    method = -32601,
    parameters = -32602,
    header = -32020,
    revision = -32022
};

class RpcError : public std::runtime_error {
public:
    RpcError(RpcCode rpc_code, const std::string& message, std::string json = {})
        : std::runtime_error(message), code(rpc_code), data(std::move(json)) {}

    RpcCode code;
    std::string data;
};

[[noreturn]] void refuse_revision(std::string_view requested) {
    std::string data;
    JsonWriter json(data);
    json.begin_object()
        .key("supported")
        .begin_array()
        .value(stateless_revision)
        .value(handshake_revision)
        .end_array();
    json.member("requested", valid_utf8(requested)).end_object();
    throw RpcError(RpcCode::revision, "Unsupported protocol version", data);
}

void write_server(JsonWriter& json) {
    json.begin_object().member("name", "ds").member("version", DS_VERSION).end_object();
}

void write_offer(JsonWriter& json) {
    json.key("capabilities").raw(R"({"tools":{}})").member("instructions", instructions);
}

// A proxy may route by the headers, so they must say what the message says.
void require_header(const WebRequest& request, std::string_view name, std::string_view expected) {
    constexpr std::string_view opening = "=?base64?";
    constexpr std::string_view closing = "?=";
    std::string value = request.header(name);
    if (value.starts_with(opening) && value.ends_with(closing) &&
        value.size() >= opening.size() + closing.size()) {
        value = decode_base64(
                    value.substr(opening.size(), value.size() - opening.size() - closing.size()))
                    .value_or("");
    }
    if (value != expected) {
        throw RpcError(
            RpcCode::header,
            fmt::format("The header {} is missing, or does not match the message", name));
    }
}

class RpcCall {
public:
    RpcCall(const Library& library, const WebRequest* request)
        : library_(library), request_(request) {}

    McpReply answer(std::string_view text) {
        try {
            return read(text) ? McpReply{HttpStatus::ok, reply("result", result())} : McpReply();
        } catch (const RpcError& error) {
            return failure(error);
        } catch (const Error& error) {
            return failure(
                {method_.empty() ? RpcCode::request : RpcCode::parameters, error.what()});
        }
    }

private:
    // Returns false for a notification or a response, which get no answer.
    bool read(std::string_view text) {
        const JsonValue message = reader_.read(text);
        if (!message.is_object()) {
            throw message ? RpcError(RpcCode::request, "A message must be one JSON object")
                          : RpcError(RpcCode::parse, "The message is not JSON");
        }
        const bool has_id = std::ranges::count(message.members(), "id", &JsonValue::key) > 0;
        if (const std::string id = message["id"].json();
            id.starts_with('"') || to_number<int64_t>(id)) {
            id_ = id;
        }
        if (!message["method"] && (message["result"] || message["error"])) {
            return false;
        }
        if (message["jsonrpc"].view() != "2.0" || message["method"].view().empty() ||
            (has_id && id_.empty())) {
            throw RpcError(RpcCode::request, "The message is not a request of JSON-RPC 2.0");
        }
        method_ = message["method"].view();
        parameters_ = message["params"];
        return has_id;
    }

    void check_revision() {
        const JsonValue meta = parameters_["_meta"];
        const std::string_view named = meta["io.modelcontextprotocol/protocolVersion"].view();
        const std::string header =
            request_ == nullptr ? "" : request_->header("MCP-Protocol-Version");
        is_stateless_ =
            !named.empty() || header == stateless_revision || method_ == "server/discover";
        if (!is_stateless_) {
            return header.empty() || has_handshake(header) || method_ == "initialize"
                       ? void()
                       : refuse_revision(header);
        }

        if (request_ != nullptr && !named.empty()) {
            require_header(*request_, "MCP-Protocol-Version", named);
        }
        if (!named.empty() && named != stateless_revision) {
            refuse_revision(named);
        }
        if (named.empty() || !meta["io.modelcontextprotocol/clientCapabilities"].is_object()) {
            throw RpcError(RpcCode::parameters,
                           "_meta must have the protocol version and the client's capabilities");
        }
        if (request_ != nullptr) {
            require_header(*request_, "Mcp-Method", method_);
        }
        if (request_ != nullptr && method_ == "tools/call") {
            require_header(*request_, "Mcp-Name", parameters_["name"].view());
        }
    }

    void write_members(JsonWriter& json) const {
        if (method_ == "tools/call") {
            if (!call_tool(library_, parameters_["name"].view(), parameters_["arguments"], json)) {
                throw RpcError(RpcCode::parameters, "Unknown tool");
            }
        } else if (method_ == "tools/list") {
            if (parameters_["cursor"]) {
                throw RpcError(RpcCode::parameters, "Invalid cursor");
            }
            json.key("tools").raw(describe_tools(library_));
        } else if (method_ == "server/discover") {
            write_offer(json.key("supportedVersions")
                            .begin_array()
                            .value(stateless_revision)
                            .value(handshake_revision)
                            .end_array());
        } else if (method_ == "initialize" && !is_stateless_) {
            const std::string_view wanted = parameters_["protocolVersion"].view();
            write_offer(json.member("protocolVersion",
                                    has_handshake(wanted) ? wanted : handshake_revision));
            write_server(json.key("serverInfo"));
        } else if (method_ != "ping" || is_stateless_) {
            throw RpcError(RpcCode::method, "Method not found");
        }
    }

    std::string result() {
        check_revision();
        std::string text;
        JsonWriter json(text);
        write_members(json.begin_object());
        if (is_stateless_) {
            if (method_ != "tools/call") {
                json.member("ttlMs", cache_milliseconds).member("cacheScope", "public");
            }
            write_server(json.member("resultType", "complete")
                             .key("_meta")
                             .begin_object()
                             .key("io.modelcontextprotocol/serverInfo"));
            json.end_object();
        }
        json.end_object();
        return text;
    }

    std::string reply(std::string_view key, std::string_view value) const {
        return fmt::format(R"({{"jsonrpc":"2.0",{}"{}":{}}})",
                           id_.empty() ? "" : fmt::format(R"("id":{},)", id_), key, value);
    }

    // A client of the older revision would take the status 404 for the end of its session.
    McpReply failure(const RpcError& error) const {
        std::string text;
        JsonWriter json(text);
        json.begin_object()
            .member("code", static_cast<int>(error.code))
            .member("message", valid_utf8(error.what()));
        if (!error.data.empty()) {
            json.key("data").raw(error.data);
        }
        json.end_object();

        const bool is_about_call =
            error.code == RpcCode::method || error.code == RpcCode::parameters;
        const HttpStatus status = is_about_call && !is_stateless_ ? HttpStatus::ok
                                  : error.code == RpcCode::method ? HttpStatus::not_found
                                                                  : HttpStatus::bad_request;
        return {status, reply("error", text)};
    }

    const Library& library_;
    const WebRequest* request_;
    JsonReader reader_;
    std::string id_;  // as JSON; empty if it is unknown
    std::string_view method_;
    JsonValue parameters_;
    bool is_stateless_ = false;
};

}  // namespace

McpReply answer_mcp(const Library& library, std::string_view message, const WebRequest* request) {
    return RpcCall(library, request).answer(message);
}

}  // namespace ds
