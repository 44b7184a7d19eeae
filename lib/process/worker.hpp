// Runs jobs in order on one background thread.
#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace ds {

// After a job has thrown, no more are run, and submit() and wait() throw its exception.
class Worker {
public:
    explicit Worker(size_t backlog);
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    // Drops the jobs that have not begun.
    ~Worker();

    // Queues the job. If `backlog` jobs are unfinished, first waits until one of them finishes.
    void submit(std::function<void()> job);

    // Returns true if submit() would not have to wait.
    bool has_room();
    // Waits until every job is finished.
    void wait();

private:
    void run();
    void wait_for_fewer_than(size_t jobs, std::unique_lock<std::mutex>& lock);

    size_t backlog_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::function<void()>> jobs_;  // the first stays here while it runs
    std::exception_ptr failure_;
    bool stopping_ = false;
    std::thread thread_;
};

}  // namespace ds
