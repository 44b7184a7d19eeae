// Cleans up resources outside the process before a signal ends the process.
#pragma once

#include <csignal>
#include <functional>
#include <thread>

#include "base/file.hpp"

namespace ds {

// While it exists, SIGHUP, SIGINT, SIGQUIT and SIGTERM first call `clean_up` on another thread, and
// then end the process as they would have. Signals that this thread blocks, ignores or handles are
// left alone. `clean_up` must not throw.
class TerminationGuard {
public:
    explicit TerminationGuard(std::function<void()> clean_up);
    TerminationGuard(const TerminationGuard&) = delete;
    TerminationGuard& operator=(const TerminationGuard&) = delete;
    ~TerminationGuard();

private:
    void watch() const;

    std::function<void()> clean_up_;
    sigset_t watched_;
    Fd signals_;
    Fd stop_;
    std::thread thread_;
};

}  // namespace ds
