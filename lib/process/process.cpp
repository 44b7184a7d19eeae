#include "process/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/env.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/start_dir.hpp>

#include <sys/resource.h>

#include "base/error.hpp"
#include "process/guard.hpp"
#include "process/process_tree.hpp"

namespace ds {
namespace {

namespace bp = boost::process;

// Runs between fork and exec.
void prepare_child(const Launch& launch, const Guard* guard, pid_t parent) {
    if (guard != nullptr) {
        guard->lead_group();
    } else {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    }
    if (getppid() != parent) {
        _exit(1);
    }
    dup2(launch.input < 0 ? open("/dev/null", O_RDONLY) : launch.input, STDIN_FILENO);
    dup2(launch.output, STDOUT_FILENO);
    dup2(launch.errors, STDERR_FILENO);
    close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC);

    if (const rlimit memory{launch.memory_limit, launch.memory_limit}; memory.rlim_max > 0) {
        setrlimit(RLIMIT_AS, &memory);
    }

    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    std::ignore = signal(SIGPIPE, SIG_DFL);
}

// The child is not reaped until its group is killed, so that no other process can get its id.
bool has_ended(pid_t child) {
    siginfo_t facts{};
    return waitid(P_PID, static_cast<id_t>(child), &facts, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           facts.si_pid != 0;
}

}  // namespace

std::string Ending::text() const {
    const char* name = signal == 0 ? nullptr : sigabbrev_np(signal);
    return signal == 0 ? fmt::format("failed with exit status {}", status)
                       : fmt::format("was killed by SIG{}", name != nullptr ? name : "RT");
}

struct Process::Child {
    bp::child process;
    std::unique_ptr<Guard> guard;  // set while the child has its own process group
    std::optional<Ending> ending;
};

Process::Process(const Launch& launch) {
    bp::environment variables;
    if (launch.inherits_environment) {
        variables = bp::environment(boost::this_process::environment());
    }
    for (const auto& [name, value] : launch.environment) {
        variables[name] = value;
    }

    auto guard = launch.own_group ? std::make_unique<Guard>() : nullptr;
    const pid_t parent = getpid();
    std::error_code error;
    bp::child process(
        bp::exe = launch.words.front(),
        bp::args = std::vector(launch.words.begin() + 1, launch.words.end()),
        bp::start_dir = launch.folder.empty() ? "." : launch.folder.native(), variables,
        bp::extend::on_exec_setup =
            [&](auto& /*executor*/) { prepare_child(launch, guard.get(), parent); },
        error);
    if (error) {
        fail("cannot start {}: {}", launch.words.front(), error.message());
    }
    child_ = std::make_unique<Child>(Child{std::move(process), std::move(guard)});
}

Process::Process(Process&& other) noexcept = default;

Process::~Process() {
    if (child_) {
        stop();
    }
}

std::optional<Ending> Process::ending() {
    if (!child_->ending && has_ended(child_->process.id())) {
        stop();
    }
    return child_->ending;
}

Ending Process::stop() {
    if (!child_->ending) {
        const pid_t id = child_->process.id();
        if (child_->guard && has_ended(id)) {
            kill(-id, SIGKILL);
        } else if (child_->guard) {
            kill_process_tree(id);
        }
        kill(id, SIGKILL);
        child_->guard.reset();
        std::error_code ignored;
        child_->process.wait(ignored);
        const int status = child_->process.native_exit_code();
        child_->ending =
            WIFSIGNALED(status) ? Ending{0, WTERMSIG(status)} : Ending{WEXITSTATUS(status)};
    }
    return *child_->ending;
}

Fd Process::watch() const {
    return Fd(static_cast<int>(syscall(SYS_pidfd_open, child_->process.id(), 0)));
}

Pipe::Pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
        fail_errno("cannot make a pipe");
    }
    reader = Fd(ends[0]);
    writer = Fd(ends[1]);
}

Path own_folder() {
    return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

}  // namespace ds
