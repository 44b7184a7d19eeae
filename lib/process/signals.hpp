// Lets a process that supervises children wait for signals instead of handling them.
#pragma once

#include <chrono>
#include <csignal>

#include "base/file.hpp"

namespace ds {

// While a SignalWatch exists, SIGCHLD and the requests to stop (SIGINT, SIGTERM and SIGHUP) are
// blocked, and wait() receives them.
class SignalWatch {
public:
    // `waking` is an extra signal to watch. It only ends a wait() and makes was_woken() true.
    explicit SignalWatch(int waking = SIGCHLD);
    SignalWatch(const SignalWatch&) = delete;
    SignalWatch& operator=(const SignalWatch&) = delete;
    ~SignalWatch();

    // Waits for a watched signal, at most for `longest`. Returns true if it was a request to stop.
    bool wait(std::chrono::milliseconds longest);

    // Returns a descriptor that is readable while wait() has a signal to receive.
    Fd descriptor() const;

    bool was_woken() const { return woken_; }

private:
    int waking_;
    bool woken_ = false;
    sigset_t watched_{};
    sigset_t before_{};
};

// Blocks the signal, so that it stays pending until a SignalWatch receives it.
void hold_signal(int signal);

}  // namespace ds
