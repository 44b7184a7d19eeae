#include "process/process_tree.hpp"

#include <fcntl.h>

#include <csignal>
#include <set>

#include "base/file.hpp"
#include "base/strings.hpp"

namespace ds {
namespace {

// The number of searches is limited, because another user's processes cannot be stopped and could
// keep forking forever.
constexpr int most_searches = 20;
constexpr size_t enough_of_stat = 256;

struct Kinship {
    pid_t id;
    pid_t parent;
    pid_t group;
};

// Reads /proc/PID/stat, which has the form "id (name) state parent group ...". The name may contain
// any character. Returns nothing for ds-guard, or if the folder is not that of a process.
std::optional<Kinship> kinship_in(const Path& folder) {
    const auto id = to_number<pid_t>(folder.filename().native());
    const Fd file(id ? open((folder / "stat").c_str(), O_RDONLY | O_CLOEXEC) : -1);
    const std::string text = file ? read_up_to(file.get(), enough_of_stat).value_or("") : "";
    const size_t name_end = text.rfind(')');
    if (!id || name_end == std::string::npos) {
        return std::nullopt;
    }
    const std::string_view name = cut(std::string_view(text).substr(0, name_end), '(').second;
    const auto facts = split(std::string_view(text).substr(name_end + 1), " ");
    if (name == guard_program || facts.size() < 3) {
        return std::nullopt;
    }
    return Kinship{*id, to_number<pid_t>(facts[1]).value_or(0),
                   to_number<pid_t>(facts[2]).value_or(0)};
}

// Adds the processes whose parent or group is in `family`. Returns false if none was new.
bool add_relatives(std::set<pid_t>& family) {
    const size_t before = family.size();
    std::error_code error;
    for (std::filesystem::directory_iterator entry("/proc", error), end; !error && entry != end;
         entry.increment(error)) {
        const std::optional<Kinship> process = kinship_in(entry->path());
        if (process && (family.contains(process->parent) || family.contains(process->group))) {
            family.insert(process->id);
        }
    }
    return family.size() > before;
}

}  // namespace

// Stops all the processes before killing any, because the child of a dead process gets a new parent
// and can no longer be traced. The first search happens before they are stopped, because the kernel
// sends SIGHUP to a stopped group whose parent dies.
void kill_process_tree(pid_t group) {
    if (group <= 1) {
        return;  // kill() would signal the caller's group for 0, and every process for 1
    }
    std::set<pid_t> family{group};
    add_relatives(family);
    int searches = 0;
    do {
        // Signal the group rather than its leader, because the leader may have ended already.
        for (const pid_t process : family) {
            kill(process == group ? -group : process, SIGSTOP);
        }
    } while (add_relatives(family) && ++searches < most_searches);
    kill(-group, SIGKILL);
    family.erase(group);
    for (const pid_t process : family) {
        kill(process, SIGKILL);
    }
}

}  // namespace ds
