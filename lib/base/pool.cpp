#include "base/pool.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <csignal>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

namespace ds {
namespace {

constexpr size_t most_usual_workers = 8;

std::atomic<size_t> chosen_workers = 0;

// A thread is started only when there is a job for it.
class Pool {
public:
    Pool() = default;
    Pool(const Pool&) = delete;
    Pool& operator=(const Pool&) = delete;

    ~Pool() {
        {
            const std::lock_guard lock(mutex_);
            is_closing_ = true;
        }
        has_news_.notify_all();
        std::ranges::for_each(threads_, &std::thread::join);
    }

    std::future<void> add(std::function<void()> job) {
        std::unique_lock lock(mutex_);
        std::future<void> done = jobs_.emplace_back(std::move(job)).get_future();
        if (jobs_.size() > idle_ && threads_.size() < worker_count()) {
            threads_.emplace_back([this] { work(); });
        }
        lock.unlock();
        has_news_.notify_one();
        return done;
    }

private:
    // The signals that ask a process to stop are left to the thread that waits for them.
    static void block_requests() {
        sigset_t signals;
        sigemptyset(&signals);
        for (const int one : {SIGINT, SIGTERM, SIGHUP, SIGCHLD, SIGUSR1}) {
            sigaddset(&signals, one);
        }
        pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    }

    // The threads that hand out the jobs and collect them cannot be helped by others, so they get a
    // processor first. On Linux this changes only the calling thread.
    static void yield_to_others() {
        constexpr int step = 5;
        setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + step);
    }

    void work() {
        block_requests();
        yield_to_others();
        std::unique_lock lock(mutex_);
        while (true) {
            ++idle_;
            has_news_.wait(lock, [&] { return is_closing_ || !jobs_.empty(); });
            --idle_;
            if (is_closing_) {
                return;
            }
            {
                std::packaged_task<void()> job = std::move(jobs_.front());
                jobs_.pop_front();
                lock.unlock();
                job();
            }
            lock.lock();
        }
    }

    std::mutex mutex_;
    std::condition_variable has_news_;
    std::deque<std::packaged_task<void()>> jobs_;
    std::vector<std::thread> threads_;
    size_t idle_ = 0;
    bool is_closing_ = false;
};

size_t usable_processors() {
    cpu_set_t processors;
    return sched_getaffinity(0, sizeof processors, &processors) == 0
               ? static_cast<size_t>(CPU_COUNT(&processors))
               : most_usual_workers;
}

}  // namespace

size_t worker_count() {
    static const size_t usual = std::min(usable_processors(), most_usual_workers);
    return chosen_workers == 0 ? usual : chosen_workers.load();
}

void set_worker_count(size_t count) {
    chosen_workers = count;
}

std::future<void> run_in_pool(std::function<void()> job) {
    static Pool pool;
    return pool.add(std::move(job));
}

// The jobs may refer to the caller's variables, so all must have ended before anything is thrown.
void in_parallel(size_t count, const std::function<void(size_t)>& job) {
    if (count == 1) {
        return job(0);
    }
    std::vector<std::future<void>> jobs;
    std::exception_ptr failure;
    try {
        for (size_t i = 0; i < count; ++i) {
            jobs.push_back(run_in_pool([&job, i] { job(i); }));
        }
    } catch (const std::exception&) {
        failure = std::current_exception();
    }
    std::ranges::for_each(jobs, &std::future<void>::wait);
    if (failure) {
        std::rethrow_exception(failure);
    }
    std::ranges::for_each(jobs, &std::future<void>::get);
}

}  // namespace ds
