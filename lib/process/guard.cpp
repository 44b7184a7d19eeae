#include "process/guard.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <climits>
#include <csignal>
#include <map>
#include <mutex>

#include "base/bytes.hpp"
#include "process/process_tree.hpp"

namespace ds {
namespace {

// One packet on the socket to ds-guard. For Kind::folder, the folder's path follows the Notice.
struct Notice {
    enum class Kind : int32_t { group, folder, release };

    uint64_t guard = 0;
    Kind kind = Kind::release;
    pid_t group = 0;
};

// This function is safe to call between fork and exec.
bool send_notice(int socket, Notice notice, std::string_view path = {}) {
    std::array<iovec, 2> parts{
        {{&notice, sizeof notice}, {const_cast<char*>(path.data()), path.size()}}};
    msghdr message{};
    message.msg_iov = parts.data();
    message.msg_iovlen = parts.size();
    return TEMP_FAILURE_RETRY(sendmsg(socket, &message, MSG_NOSIGNAL)) > 0;
}

// Starts ds-guard and returns its process id, or 0 on failure. ds-guard gets its own session, so
// that signals to this process's group do not reach it. It inherits no pipes or locks.
pid_t spawn_guard(int socket) {
    std::string program = helper_program(guard_program);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);

    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);

    pid_t process = 0;
    const std::array<char*, 2> words{program.data(), nullptr};
    const int error =
        posix_spawn(&process, program.c_str(), &files, &attributes, words.data(), &words.back());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error == 0 ? process : 0;
}

// This process's end of the socket.
class GuardLink {
public:
    GuardLink() = default;
    GuardLink(const GuardLink&) = delete;
    GuardLink& operator=(const GuardLink&) = delete;

    // Waits for ds-guard, so that a normal exit leaves no orphan for init to collect.
    ~GuardLink() {
        if (process_ != 0) {
            shutdown(socket_.get(), SHUT_WR);
            waitpid(process_, nullptr, 0);
        }
    }

    // Returns the socket, starting ds-guard if necessary. Returns -1 if it cannot be started.
    int socket() {
        const std::lock_guard lock(mutex_);
        std::array<int, 2> ends{};
        if (!socket_ && socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) == 0) {
            Fd ours(ends[0]);
            const Fd theirs(ends[1]);
            process_ = spawn_guard(theirs.get());
            socket_ = process_ == 0 ? Fd() : std::move(ours);
        }
        return socket_.get();
    }

    void forget() {
        socket_ = Fd();
        process_ = 0;
    }

private:
    std::mutex mutex_;
    Fd socket_;
    pid_t process_ = 0;
};

GuardLink& guard_link() {
    static GuardLink link;
    return link;
}

uint64_t next_guard_number() {
    static std::atomic<uint64_t> count = 0;
    return ++count;
}

}  // namespace

Path helper_program(std::string_view name) {
    std::error_code ignored;
    const Path tools = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
    return tools.parent_path() / "libexec/ds" / name;
}

Guard::Guard() : socket_(guard_link().socket()), number_(next_guard_number()) {}

Guard::~Guard() {
    send_notice(socket_, {number_, Notice::Kind::release});
}

// The child sends the notice itself, so that it never runs unguarded. A guarded child must not die
// with its parent, because ds-guard needs the child to find the child's descendants.
void Guard::lead_group() const {
    setpgid(0, 0);
    if (!send_notice(socket_, {number_, Notice::Kind::group, getpid()})) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    }
}

void Guard::take_folder(const Path& folder) const {
    send_notice(socket_, {number_, Notice::Kind::folder}, folder.native());
}

void Guard::leave_parent() {
    guard_link().forget();
}

void serve_guards() {
    std::map<uint64_t, pid_t> groups;
    std::map<uint64_t, Path> folders;
    std::array<char, sizeof(Notice) + PATH_MAX> packet{};
    ssize_t size = 0;
    while ((size = TEMP_FAILURE_RETRY(recv(STDIN_FILENO, packet.data(), packet.size(), 0))) >=
           static_cast<ssize_t>(sizeof(Notice))) {
        const auto notice = load<Notice>(packet.data());
        if (notice.kind == Notice::Kind::group) {
            groups[notice.guard] = notice.group;
        } else if (notice.kind == Notice::Kind::folder) {
            folders[notice.guard] = Path(packet.data() + sizeof notice, packet.data() + size);
        } else {
            groups.erase(notice.guard);
            folders.erase(notice.guard);
        }
    }

    for (const auto& [guard, group] : groups) {
        kill_process_tree(group);
    }
    for (const auto& [guard, folder] : folders) {
        std::error_code ignored;
        std::filesystem::remove_all(folder, ignored);
    }
}

}  // namespace ds
