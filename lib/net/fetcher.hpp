// Adds responses to records, within what the operator allows.
#pragma once

#include "net/web.hpp"

namespace ds {

class Fetcher {
public:
    struct Options {
        Path store;
        size_t connections = 1;
        bool follow_redirects = false;
    };

    // Every record that is taken is emitted once, in any order.
    Fetcher(Options options, std::function<void(const Record&)> emit)
        : options_(std::move(options)), emit_(std::move(emit)) {}

    // The scope must outlive the fetcher.
    void take(Record record, const Scope& scope);

    size_t unfinished() const { return web_ ? web_->unfinished() : 0; }
    // Returns after some progress, when `fd` (if not negative) is readable, or within a second.
    void work(int fd) { web().work(fd); }

private:
    struct Job {
        Record record;
        const Scope& scope;
        Verdict verdict;
        Request request;
        int64_t redirects = 0;
    };

    void start(Record record, const Scope& scope, const Job* previous);
    void check_robots(const std::shared_ptr<Job>& job);
    void get(const std::shared_ptr<Job>& job);
    void finish(Job& job, Response response);
    Web& web();

    Options options_;
    std::function<void(const Record&)> emit_;
    std::optional<Web> web_;  // a pipeline of files never starts libcurl
};

}  // namespace ds
