#include "search/opensearch/termination_guard.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/signalfd.h>

#include <array>

#include "base/error.hpp"

namespace ds {
namespace {

sigset_t fatal_signals() {
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
    sigset_t fatal;
    sigemptyset(&fatal);
    for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
        struct sigaction action {};
        if (sigismember(&blocked, number) == 0 && sigaction(number, nullptr, &action) == 0 &&
            action.sa_handler == SIG_DFL) {
            sigaddset(&fatal, number);
        }
    }
    return fatal;
}

}  // namespace

TerminationGuard::TerminationGuard(std::function<void()> clean_up)
    : clean_up_(std::move(clean_up)),
      watched_(fatal_signals()),
      signals_(signalfd(-1, &watched_, SFD_CLOEXEC)),
      stop_(eventfd(0, EFD_CLOEXEC)) {
    if (!signals_ || !stop_) {
        fail_errno("cannot watch for signals");
    }
    pthread_sigmask(SIG_BLOCK, &watched_, nullptr);
    thread_ = std::thread([this] { watch(); });
}

TerminationGuard::~TerminationGuard() {
    eventfd_write(stop_.get(), 1);
    thread_.join();
    pthread_sigmask(SIG_UNBLOCK, &watched_, nullptr);
}

// The signal is not read, so it stays pending and acts as soon as it is unblocked.
void TerminationGuard::watch() const {
    std::array<pollfd, 2> events{{{signals_.get(), POLLIN, 0}, {stop_.get(), POLLIN, 0}}};
    while (poll(events.data(), events.size(), -1) < 0 && errno == EINTR) {
    }
    if (events[0].revents != 0) {
        clean_up_();
        pthread_sigmask(SIG_UNBLOCK, &watched_, nullptr);
    }
}

}  // namespace ds
