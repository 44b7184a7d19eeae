#include "process/process_tree.hpp"

#include <fcntl.h>

#include <csignal>
#include <set>

#include "base/file.hpp"
#include "base/strings.hpp"

namespace ds {
namespace {

// Processes of another user cannot be stopped, and could go on multiplying.
constexpr int most_searches = 20;
constexpr size_t enough_of_stat = 256;

struct Kinship {
    pid_t id;
    pid_t parent;
    pid_t group;
};

// The file reads "id (name) state parent group ...", and the name may hold any character.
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

// False if it found none that is new.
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

// All are stopped before any is killed, since a child of a dead process no longer shows its
// descent. They are first looked for while they still run, because the kernel hangs up on a stopped
// group whose parent is just dying.
void kill_process_tree(pid_t group) {
    if (group <= 1) {
        return;  // kill() would take these for the caller's group and for every process
    }
    std::set<pid_t> family{group};
    add_relatives(family);
    int searches = 0;
    do {
        // The group's number may have outlived its leader.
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
