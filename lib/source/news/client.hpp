// Fetches from news servers, and keeps the connections for reuse. Requests run on threads, because
// libcurl does not speak NNTP.
#pragma once

#include <map>

#include "process/jobs.hpp"
#include "source/news/nntp.hpp"

namespace ds {

class NewsClient {
public:
    // `done` is called from a later finish().
    void start(Request request, const Access& access, Done done);
    size_t active() const { return jobs_.size(); }

    // Returns a file descriptor that becomes readable when finish() may have work to do.
    int signal() const { return jobs_.signal(); }
    // Calls `done` for each request that has ended. Returns true if there was any.
    bool finish();

private:
    // A connection is reused only for the same origin, settings and use of credentials.
    using Key = std::tuple<std::string, const SourceSettings*, bool>;

    struct Visit {
        Key key;
        std::unique_ptr<Nntp> server;
        Done done;
        Response response;
    };

    std::multimap<Key, std::unique_ptr<Nntp>> idle_;
    Jobs<Visit> jobs_;
};

}  // namespace ds
