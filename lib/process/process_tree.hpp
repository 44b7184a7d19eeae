// Ends a program together with all that it has started.
#pragma once

#include <sys/types.h>

#include <string_view>

namespace ds {

// A process of this name is spared, since it ends by itself when it has cleaned up.
constexpr std::string_view guard_program = "ds-guard";

// Kills the members of a process group and their descendants, which may be in groups of their own,
// as timeout(1) is. Only a daemon escapes, which has left both the group and its parent.
void kill_process_tree(pid_t group);

}  // namespace ds
