// Many HTTP transfers at once, on connections that are kept alive. It follows no redirect.
#pragma once

#include <functional>
#include <map>
#include <memory>

#include "net/access.hpp"
#include "policy/response.hpp"
#include "policy/scope.hpp"

namespace ds {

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
};

class HttpClient {
public:
    using Done = std::function<void(Response)>;

    HttpClient();
    HttpClient(const HttpClient&) = delete;
    HttpClient& operator=(const HttpClient&) = delete;
    ~HttpClient();

    // `done` is called from a later poll().
    void start(Request request, Done done);
    size_t active() const { return transfers_.size(); }

    // Works until a transfer ends, `fd` (if not negative) is readable, or the time is up.
    void poll(int fd, std::chrono::milliseconds longest);

private:
    struct Transfer;

    bool finish_transfers();

    std::map<const SourceSettings*, Access> access_;
    Owner<CURLM, curl::multi_cleanup> multi_;
    std::map<CURL*, std::unique_ptr<Transfer>> transfers_;
};

}  // namespace ds
