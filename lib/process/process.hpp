// Runs one child process, which outlives neither its Process object nor its parent.
#pragma once

#include <unistd.h>

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "base/file.hpp"

namespace ds {

using Environment = std::map<std::string, std::string>;

struct Launch {
    std::vector<std::string> words;  // the first is the program's path; no shell sees them
    Environment environment;
    bool inherits_environment = false;
    Path folder;  // empty for the parent's
    // If true, every process that the child starts is killed with it.
    bool own_group = true;
    int input = -1;  // negative for none
    int output = STDOUT_FILENO;
    int errors = STDERR_FILENO;

    size_t memory_limit = 0;  // on the child's address space; 0 for none
};

struct Ending {
    int status = 0;
    int signal = 0;  // the signal that killed the process, or 0

    bool is_success() const { return status == 0 && signal == 0; }
    // Returns a text such as "was killed by SIGSEGV".
    std::string text() const;
};

class Process {
public:
    // Throws if the program cannot be started.
    explicit Process(const Launch& launch);
    Process(Process&& other) noexcept;
    Process& operator=(Process&&) = delete;
    ~Process();

    // Returns how the process ended, or nothing if it is still running. Never waits.
    std::optional<Ending> ending();
    // Kills the process if it is still running, and returns how it ended.
    Ending stop();
    // Returns a descriptor that becomes readable when the process ends.
    Fd watch() const;

private:
    struct Child;
    std::unique_ptr<Child> child_;
};

struct Pipe {
    Pipe();
    Fd reader;
    Fd writer;
};

// Returns the folder of the running program.
Path own_folder();

}  // namespace ds
