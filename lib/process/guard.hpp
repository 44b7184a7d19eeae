// Cleans up after this process however it ends, even by SIGKILL.
//
// The first Guard starts the program ds-guard, which is told over a socket what there is to clean
// up. When the socket closes, it does so and ends. A tool that runs no foreign program starts none.
#pragma once

#include <cstdint>

#include "base/file.hpp"

namespace ds {

// What it was given is cleaned up if this process ends while the object exists.
class Guard {
public:
    Guard();
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;
    ~Guard();

    // For a child just after fork(): makes it lead a process group, which is to be killed with all
    // its descendants. If ds-guard is missing, only the child itself dies with its parent.
    void lead_group() const;

    // The folder is to be removed with all that is in it.
    void take_folder(const Path& folder) const;

    // For a child that runs no other program, and so would keep its parent's socket open.
    static void leave_parent();

private:
    int socket_;
    uint64_t number_;
};

// The whole of ds-guard, whose standard input is the socket.
void serve_guards();

}  // namespace ds
