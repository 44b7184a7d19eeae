// Cleans up after this process however it ends, even by SIGKILL.
//
// The first Guard starts the program ds-guard, and each Guard tells it over a socket what to clean
// up. When the socket closes, ds-guard cleans up and exits. A tool that runs no outside program
// does not start ds-guard.
#pragma once

#include <cstdint>

#include "base/file.hpp"

namespace ds {

// Returns the path of one of the programs that only the tools start, such as the guard.
Path helper_program(std::string_view name);

// If this process ends while a Guard exists, ds-guard cleans up the Guard's process group and
// folder.
class Guard {
public:
    Guard();
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;
    ~Guard();

    // Call this in a child just after fork(). It makes the child the leader of a process group,
    // which the clean-up kills with all its descendants. If ds-guard is missing, only the child
    // itself dies with its parent.
    void lead_group() const;

    // Registers a folder, which the clean-up removes with all its contents.
    void take_folder(const Path& folder) const;

    // Closes the inherited socket to ds-guard. Call this in a child that does not exec, which would
    // otherwise keep its parent's socket open.
    static void leave_parent();

private:
    int socket_;
    uint64_t number_;
};

// Runs the main loop of ds-guard, whose standard input is the socket.
void serve_guards();

}  // namespace ds
