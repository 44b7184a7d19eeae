// Writes messages to standard error. Each message is one line that starts with the tool's name and
// contains no control characters.
#pragma once

#include <fmt/core.h>

#include <chrono>
#include <string>
#include <string_view>
#include <utility>

namespace ds {

enum class Verbosity { quiet, normal, verbose };

void set_up_log(std::string_view tool, Verbosity verbosity);
Verbosity verbosity();
std::string_view tool_name();
// Returns true if a tool should print a summary of successful work: on a terminal, or with -v.
bool wants_summary();

// Returns true if ds-run started this tool. The tool can then leave out warnings that the summary
// of ds-run covers, because ds-run does not repeat them every night.
bool is_within_run();

// Prints the message at every verbosity.
void log_error(std::string_view message);

template <class... Args>
void warn(fmt::format_string<Args...> format, Args&&... args) {
    if (verbosity() != Verbosity::quiet) {
        log_error(fmt::format(format, std::forward<Args>(args)...));
    }
}

template <class... Args>
void note(fmt::format_string<Args...> format, Args&&... args) {
    if (verbosity() == Verbosity::verbose) {
        log_error(fmt::format(format, std::forward<Args>(args)...));
    }
}

// A status line that is rewritten in place, and only on a terminal.
class Progress {
public:
    explicit Progress(bool wanted = true);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();

    // Returns true if it is time to call show(). Callers check this to avoid formatting lines that
    // nobody would see.
    bool due() const;
    void show(std::string_view status);

private:
    bool enabled_;
    bool shown_ = false;
    std::chrono::steady_clock::time_point next_;
};

}  // namespace ds
