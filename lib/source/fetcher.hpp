// Adds responses to records, within what the operator allows.
#pragma once

#include "access/file_rights.hpp"
#include "source/smb/share_queue.hpp"
#include "source/web/web.hpp"

namespace ds {

class Fetcher {
public:
    struct Options {
        Store store;
        size_t connections = 1;
        bool follow_redirects = false;
    };

    // Every record that is taken is emitted once, in any order.
    Fetcher(Options options, std::function<void(const Record&)> emit)
        : options_(std::move(options)), emit_(std::move(emit)) {}

    // The scope must outlive the fetcher.
    void take(Record record, const Scope& scope);

    // From now on, fetches only the start of a body that no parser would read. This is safe only if
    // the pipeline has no stage of the operator's own, which might want the body.
    void leave_unread() { leaves_unread_ = true; }

    // Saves the run's cookies for its next fetcher.
    void save_cookies();

    size_t unfinished() const { return (web_ ? web_->unfinished() : 0) + shares_.unfinished(); }
    // Returns after some progress, when `fd` (if not negative) is readable, or within a second.
    void work(int fd);

private:
    struct Job {
        Record record;
        const Scope& scope;
        Verdict verdict;
        Request request;
        int64_t redirects = 0;
        bool came_back = false;
    };

    void choose_extent(Request& request, const Record& record, const Config& config) const;
    void start(Record record, const Scope& scope, const Job* previous);
    void check_robots(const std::shared_ptr<Job>& job);
    void get(const std::shared_ptr<Job>& job);
    void finish(const std::shared_ptr<Job>& running, Response response);
    Web& web();

    Options options_;
    std::function<void(const Record&)> emit_;
    bool leaves_unread_ = false;
    bool serves_run_ = false;
    FileRights file_rights_;
    ShareQueue shares_;
    std::optional<Web> web_;  // created on demand, so that fetching only files never starts libcurl
};

}  // namespace ds
