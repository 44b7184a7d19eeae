// Child processes joined by pipes, and the signals that concern their parent.
#pragma once

#include <chrono>
#include <csignal>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/file.hpp"

namespace ds {

struct Command {
    std::vector<std::string> words;  // the first is the program's path
    // Then whatever it starts can be killed with it.
    bool own_group = false;
};

struct Ending {
    size_t stage = 0;
    int status = 0;
    int signal = 0;  // that killed it, if any
};

using Environment = std::map<std::string, std::string>;

// No stage outlives this object or this process.
class Pipeline {
public:
    // The environment is added to this process's. The first stage reads nothing.
    Pipeline(std::span<const Command> commands, const Environment& environment);
    Pipeline(const Pipeline&) = delete;
    Pipeline& operator=(const Pipeline&) = delete;
    ~Pipeline();

    // A stage that has ended and was not yet reported. Never waits.
    std::optional<Ending> reap();
    bool is_running() const;
    void kill(size_t stage);

private:
    struct Child;
    std::vector<std::unique_ptr<Child>> children_;
};

// While it exists, requests to stop and the ends of children are waited for, not acted on.
class SignalWatch {
public:
    SignalWatch();
    SignalWatch(const SignalWatch&) = delete;
    SignalWatch& operator=(const SignalWatch&) = delete;
    ~SignalWatch();

    // Returns at any of those or when the time is up: true at a request to stop.
    bool wait(std::chrono::milliseconds longest);

private:
    sigset_t watched_{};
    sigset_t before_{};
};

// Where the running program lies.
Path own_folder();

}  // namespace ds
