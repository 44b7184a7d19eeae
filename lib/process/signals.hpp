// The signals that concern a parent of processes.
#pragma once

#include <chrono>
#include <csignal>

namespace ds {

// While it exists, requests to stop and the ends of children are waited for, not acted on.
class SignalWatch {
public:
    // `waking` is one more signal, which is only noted.
    explicit SignalWatch(int waking = SIGCHLD);
    SignalWatch(const SignalWatch&) = delete;
    SignalWatch& operator=(const SignalWatch&) = delete;
    ~SignalWatch();

    // Returns at any of those or when the time is up: true at a request to stop.
    bool wait(std::chrono::milliseconds longest);

    bool was_woken() const { return woken_; }

private:
    int waking_;
    bool woken_ = false;
    sigset_t watched_{};
    sigset_t before_{};
};

// From now on it stays pending until a SignalWatch takes it.
void hold_signal(int signal);

}  // namespace ds
