// Runs each job on its own thread, and wakes a poll() loop when a job has ended.
#pragma once

#include <sys/eventfd.h>

#include <atomic>
#include <future>
#include <list>
#include <vector>

#include "base/error.hpp"
#include "base/file.hpp"

namespace ds {

// The destructor waits for the jobs that are still running.
template <class Result>
class Jobs {
public:
    Jobs() : signal_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
        if (!signal_) {
            fail_errno("cannot create an event descriptor (eventfd)");
        }
    }

    template <class Work>
    void start(Work work) {
        Job& job = jobs_.emplace_back();
        job.result = std::async(std::launch::async, [this, &job, work = std::move(work)]() mutable {
            const Announcement at_end{job, signal_};
            return work();
        });
    }

    size_t size() const { return jobs_.size(); }

    // Returns a descriptor that becomes readable when take_finished() may have results.
    int signal() const { return signal_.get(); }

    // Returns the results of the jobs that have ended. Rethrows a job's exception.
    std::vector<Result> take_finished() {
        std::vector<Result> results;
        if (eventfd_t count = 0; jobs_.empty() || eventfd_read(signal_.get(), &count) != 0) {
            return results;
        }
        jobs_.remove_if([&](Job& job) {
            const bool ended = job.ended;
            if (ended) {
                results.push_back(job.result.get());
            }
            return ended;
        });
        return results;
    }

private:
    struct Job {
        std::atomic<bool> ended = false;
        std::future<Result> result;
    };

    struct Announcement {
        Job& job;
        const Fd& signal;

        ~Announcement() {
            job.ended = true;
            eventfd_write(signal.get(), 1);
        }
    };

    Fd signal_;
    std::list<Job> jobs_;
};

}  // namespace ds
