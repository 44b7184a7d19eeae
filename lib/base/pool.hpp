// Shares a few threads among all the work of a process that can be done side by side.
#pragma once

#include <cstddef>
#include <functional>
#include <future>

namespace ds {

// By default there is one worker for each processor that this process may use, and at most eight.
size_t worker_count();

// 0 means the default. Call this before any work is started.
void set_worker_count(size_t count);

// A job must not wait for another job.
std::future<void> run_in_pool(std::function<void()> job);

// Calls `job` for each number below `count`, and returns when all have ended. Passes on an
// exception.
void in_parallel(size_t count, const std::function<void(size_t)>& job);

}  // namespace ds
