#include "process/signals.hpp"

#include <sys/signalfd.h>
#include <tuple>

namespace ds {

void hold_signal(int signal) {
    sigset_t held;
    sigemptyset(&held);
    sigaddset(&held, signal);
    pthread_sigmask(SIG_BLOCK, &held, nullptr);
}

SignalWatch::SignalWatch(int waking) : waking_(waking) {
    sigemptyset(&watched_);
    sigaddset(&watched_, waking);
    sigaddset(&watched_, SIGCHLD);
    sigaddset(&watched_, SIGINT);
    sigaddset(&watched_, SIGTERM);
    // If SIGHUP is ignored, as under nohup, it stays ignored.
    if (struct sigaction action{};
        sigaction(SIGHUP, nullptr, &action) == 0 && action.sa_handler != SIG_IGN) {
        sigaddset(&watched_, SIGHUP);
    }
    std::ignore = signal(SIGCHLD, SIG_DFL);
    pthread_sigmask(SIG_BLOCK, &watched_, &before_);
}

SignalWatch::~SignalWatch() {
    pthread_sigmask(SIG_SETMASK, &before_, nullptr);
}

Fd SignalWatch::descriptor() const {
    return Fd(signalfd(-1, &watched_, SFD_CLOEXEC));
}

bool SignalWatch::wait(std::chrono::milliseconds longest) {
    const timespec time{longest.count() / 1000, longest.count() % 1000 * 1'000'000};
    const int received = sigtimedwait(&watched_, nullptr, &time);
    woken_ = woken_ || received == waking_;
    return received > 0 && received != SIGCHLD && received != waking_;
}

}  // namespace ds
