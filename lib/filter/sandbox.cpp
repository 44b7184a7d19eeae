#include "filter/sandbox.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdio>

#include "base/utf8.hpp"
#include "process/process.hpp"
#include "process/process_tree.hpp"

namespace ds {
namespace {

// The child process answers with one line. The answer to a record is a digit for its Judgement,
// followed by the record if it has changed. The answer to set-up and shutdown is "+", or "-" and an
// error message.
constexpr char succeeded = '+';
constexpr char failed = '-';
constexpr char first_judgement = '0';

template <class Work>
bool answer_for_work(int socket, Work work) {
    try {
        work();
        std::ignore = std::fflush(nullptr);
        return write_all(socket, std::string{succeeded, '\n'});
    } catch (const Error& error) {
        write_all(socket, failed + printable(error.what()) + '\n');
        return false;
    }
}

// Runs in the child process. Standard input and output are redirected, so that a plug-in can
// neither read the stream of records nor print into it.
[[noreturn]] void serve_robot(Robot& robot, int socket) noexcept {
    dup2(STDERR_FILENO, STDOUT_FILENO);
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    if (!answer_for_work(socket, [&] { robot.set_up(); })) {
        _exit(1);
    }

    LineReader input(socket);
    RecordDecoder decoder;
    std::string answer;
    while (const auto line = input.next()) {
        Record record = decoder.decode_padded(line->text);
        const Judgement judgement = robot.judge(record);
        answer.assign(1, static_cast<char>(first_judgement + static_cast<char>(judgement)));
        if (judgement != Judgement::untouched) {
            encode(record, answer);
        }
        write_all(socket, answer += '\n');
    }
    answer_for_work(socket, [&] { robot.shut_down(); });
    _exit(0);
}

}  // namespace

Sandbox::Sandbox(Robot& robot, Seconds time_limit)
    : robot_(robot),
      time_limit_(time_limit),
      current_(static_cast<const FilterCall**>(mmap(
          nullptr, sizeof(uintptr_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0))) {
    if (current_ == MAP_FAILED) {
        fail_errno("cannot share memory with plug-ins");
    }
    robot.report_calls_to(*current_);
    start();
}

Sandbox::~Sandbox() {
    if (process_ != 0) {
        end();
    }
    munmap(current_, sizeof(uintptr_t));
}

// The child is forked without exec, because the configuration may not be readable a second time.
void Sandbox::start() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        fail_errno("cannot start a process for plug-ins");
    }
    socket_ = Fd(ends[0]);
    Fd theirs(ends[1]);
    *current_ = nullptr;
    const Guard& guard = guard_.emplace();
    const pid_t process = fork();
    if (process < 0) {
        fail_errno("cannot start a process for plug-ins");
    }
    if (process == 0) {
        guard.lead_group();
        Guard::leave_parent();
        socket_ = Fd();
        serve_robot(robot_, theirs.get());
    }
    process_ = process;
    theirs = Fd();
    answers_.emplace(socket_.get());
    require_success("while it was set up");
}

std::optional<std::string_view> Sandbox::receive() {
    const auto deadline = Clock::now() + time_limit_;
    while (!answers_->closed()) {
        if (const auto line = answers_->buffered()) {
            return line->text;
        }
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
        hung_ = left.count() <= 0;
        if (hung_) {
            break;
        }
        if (answers_->readable(std::min<std::chrono::milliseconds>(left, std::chrono::hours(1)))) {
            try {
                answers_->fill();
            } catch (const Error&) {
                // The child died before it had read all its input.
                break;
            }
        }
    }
    return std::nullopt;
}

// Kills the child process, and returns a message that says how it ended.
std::string Sandbox::end() {
    kill_process_tree(process_);
    kill(process_, SIGKILL);
    guard_.reset();
    int status = 0;
    waitpid(std::exchange(process_, 0), &status, 0);
    const Ending ending =
        WIFSIGNALED(status) ? Ending{0, WTERMSIG(status)} : Ending{WEXITSTATUS(status)};
    const std::string how = ending.signal == 0 ? fmt::format("called exit({})", WEXITSTATUS(status))
                                               : "crashed: it " + ending.text();
    return fmt::format("{} {}", *current_ == nullptr ? "a plug-in" : robot_.describe(**current_),
                       hung_ ? "took longer than ParserTimeOut" : how);
}

void Sandbox::require_success(std::string_view during) {
    const auto answer = receive();
    if (!answer) {
        fail("{} {}", end(), during);
    }
    if (answer->starts_with(failed)) {
        const std::string message(answer->substr(1));
        end();
        throw Error(message);
    }
}

Judgement Sandbox::judge(Record& record) {
    if (process_ == 0) {
        start();
    }
    std::string line;
    encode(record, line);
    const auto answer = write_all(socket_.get(), line += '\n') ? receive() : std::nullopt;
    if (!answer) {
        record.metadata.reset();
        record.give_up(Op::keep, because(code::crash, end()));
        return Judgement::changed;
    }
    if (answer->size() > 1) {
        record = decoder_.decode_padded(answer->substr(1));
    }
    return static_cast<Judgement>(answer->front() - first_judgement);
}

void Sandbox::shut_down() {
    if (process_ != 0) {
        shutdown(socket_.get(), SHUT_WR);
        require_success("while it was shut down");
        end();
    }
}

}  // namespace ds
