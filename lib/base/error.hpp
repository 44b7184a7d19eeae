// Defines how a tool fails: by throwing an Error, which carries the exit code.
#pragma once

#include <fmt/core.h>

#include <cerrno>
#include <stdexcept>
#include <string>
#include <utility>

namespace ds {

enum class Exit { done = 0, no_match = 1, fatal = 2, incomplete = 75 };

constexpr Exit worse_of(Exit a, Exit b) {
    return a == Exit::done || b == Exit::fatal ? b : a;
}

class Error : public std::runtime_error {
public:
    explicit Error(const std::string& message, Exit exit = Exit::fatal)
        : std::runtime_error(message), exit_(exit) {}

    Exit exit() const { return exit_; }

private:
    Exit exit_;
};

// Thrown when stored data differs from what was written.
class Damaged : public Error {
public:
    using Error::Error;
};

// Thrown when stored data is from a version of ds that this one cannot work with.
class OtherVersion : public Error {
public:
    using Error::Error;
};

// Thrown when the system refuses something for lack of permission.
class Denied : public Error {
public:
    using Error::Error;
};

// Thrown when another process is using the store.
class Locked : public Error {
public:
    explicit Locked(const std::string& message) : Error(message, Exit::incomplete) {}
};

// Thrown when the reader of standard output has gone. The tool then ends without a message.
class OutputClosed : public std::exception {};

std::string describe_errno(int code);

template <class Failure = Error, class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
    throw Failure(fmt::format(format, std::forward<Args>(args)...));
}

[[noreturn]] void fail_with_errno(int code, std::string_view message);

// Like fail(), with the text of errno appended.
template <class... Args>
[[noreturn]] void fail_errno(fmt::format_string<Args...> format, Args&&... args) {
    const int code = errno;
    fail_with_errno(code, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace ds
