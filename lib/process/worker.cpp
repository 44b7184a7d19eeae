#include "process/worker.hpp"

namespace ds {

Worker::Worker(size_t backlog) : backlog_(backlog), thread_([this] { run(); }) {}

Worker::~Worker() {
    {
        const std::lock_guard lock(mutex_);
        stopping_ = true;
    }
    changed_.notify_all();
    thread_.join();
}

void Worker::submit(std::function<void()> job) {
    std::unique_lock lock(mutex_);
    wait_for_fewer_than(backlog_, lock);
    jobs_.push_back(std::move(job));
    changed_.notify_all();
}

bool Worker::has_room() {
    const std::lock_guard lock(mutex_);
    return jobs_.size() < backlog_;
}
void Worker::wait() {
    std::unique_lock lock(mutex_);
    wait_for_fewer_than(1, lock);
}

void Worker::wait_for_fewer_than(size_t jobs, std::unique_lock<std::mutex>& lock) {
    changed_.wait(lock, [&] { return failure_ || jobs_.size() < jobs; });
    if (failure_) {
        std::rethrow_exception(failure_);
    }
}

void Worker::run() {
    std::unique_lock lock(mutex_);
    while (!failure_) {
        changed_.wait(lock, [&] { return stopping_ || !jobs_.empty(); });
        if (stopping_) {
            return;
        }

        const std::function<void()> job = std::move(jobs_.front());
        std::exception_ptr failure;
        lock.unlock();
        try {
            job();
        } catch (...) {
            failure = std::current_exception();
        }
        lock.lock();

        failure_ = failure;
        jobs_.pop_front();
        changed_.notify_all();
    }
}

}  // namespace ds
