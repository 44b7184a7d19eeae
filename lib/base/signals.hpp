// The signals that concern a parent of processes.
#pragma once

#include <chrono>
#include <csignal>

namespace ds {

// While it exists, requests to stop and the ends of children are waited for, not acted on.
class SignalWatch {
public:
    SignalWatch();
    SignalWatch(const SignalWatch&) = delete;
    SignalWatch& operator=(const SignalWatch&) = delete;
    ~SignalWatch();

    // Returns at any of those or when the time is up: true at a request to stop.
    bool wait(std::chrono::milliseconds longest);

private:
    sigset_t watched_{};
    sigset_t before_{};
};

}  // namespace ds
