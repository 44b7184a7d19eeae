// Talks to news servers on threads, since libcurl has no NNTP, and keeps their connections.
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

    // Readable when there may be something to finish.
    int signal() const { return jobs_.signal(); }
    // Whether any had ended.
    bool finish();

private:
    // Origin, settings, and whether it has logged in.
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
