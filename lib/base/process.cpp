#include "base/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>

#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/env.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>

#include "base/error.hpp"

namespace ds {
namespace {

namespace bp = boost::process;

// Runs between fork and exec.
void prepare_child(int input, int output, bool own_group) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (own_group) {
        setpgid(0, 0);
    }
    dup2(input, STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC);

    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    std::ignore = signal(SIGPIPE, SIG_DFL);
}

}  // namespace

struct Pipeline::Child {
    bp::child process;
    bool own_group = false;
    bool reported = false;
};

Pipeline::Pipeline(std::span<const Command> commands, const Environment& environment) {
    bp::environment variables = boost::this_process::environment();
    for (const auto& [name, value] : environment) {
        variables[name] = value;
    }

    Fd input = open_file("/dev/null", O_RDONLY);
    for (const Command& command : commands) {
        std::array<int, 2> ends{-1, -1};
        if (&command != &commands.back() && pipe2(ends.data(), O_CLOEXEC) != 0) {
            fail_errno("cannot make a pipe");
        }
        Fd next_input(ends[0]);
        const Fd output(ends[1]);

        std::error_code error;
        bp::child process(
            bp::exe = command.words.front(),
            bp::args = std::vector(command.words.begin() + 1, command.words.end()), variables,
            error, bp::extend::on_exec_setup = [&](auto& /*executor*/) {
                prepare_child(input.get(), output ? output.get() : STDOUT_FILENO,
                              command.own_group);
            });
        if (error) {
            fail("cannot start {}: {}", command.words.front(), error.message());
        }
        children_.push_back(std::make_unique<Child>(Child{std::move(process), command.own_group}));
        input = std::move(next_input);
    }
}

Pipeline::~Pipeline() {
    for (size_t stage = 0; stage < children_.size(); ++stage) {
        kill(stage);
    }
    for (const auto& child : children_) {
        std::error_code ignored;
        child->process.wait(ignored);
    }
}

std::optional<Ending> Pipeline::reap() {
    for (size_t stage = 0; stage < children_.size(); ++stage) {
        Child& child = *children_[stage];
        std::error_code ignored;
        if (!child.reported && !child.process.running(ignored)) {
            kill(stage);
            child.reported = true;
            const int status = child.process.native_exit_code();
            return WIFSIGNALED(status) ? Ending{stage, 0, WTERMSIG(status)}
                                       : Ending{stage, WEXITSTATUS(status)};
        }
    }
    return std::nullopt;
}

bool Pipeline::is_running() const {
    return std::ranges::any_of(children_, [](const auto& child) { return !child->reported; });
}

void Pipeline::kill(size_t stage) {
    Child& child = *children_.at(stage);
    std::error_code ignored;
    if (child.own_group && !child.reported) {
        killpg(child.process.id(), SIGKILL);
    } else if (!child.reported && child.process.running(ignored)) {
        ::kill(child.process.id(), SIGKILL);
    }
}

SignalWatch::SignalWatch() {
    sigemptyset(&watched_);
    sigaddset(&watched_, SIGCHLD);
    sigaddset(&watched_, SIGINT);
    sigaddset(&watched_, SIGTERM);
    // Under nohup a hang-up is ignored, and stays so.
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

bool SignalWatch::wait(std::chrono::milliseconds longest) {
    const timespec time{longest.count() / 1000, longest.count() % 1000 * 1'000'000};
    const int received = sigtimedwait(&watched_, nullptr, &time);
    return received > 0 && received != SIGCHLD;
}

Path own_folder() {
    return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

}  // namespace ds
