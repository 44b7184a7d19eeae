// Kills a program together with all the processes that it has started.
#pragma once

#include <sys/types.h>

#include <string_view>

namespace ds {

// A process with this name is not killed, because it exits by itself after it has cleaned up.
constexpr std::string_view guard_program = "ds-guard";

// Kills the members of a process group and their descendants, even a descendant such as timeout(1)
// that has its own group. Only a daemon escapes, because it has left both the group and its parent.
void kill_process_tree(pid_t group);

}  // namespace ds
