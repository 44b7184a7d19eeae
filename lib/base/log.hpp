// Messages on standard error: one line each, behind the tool's name, safe for a terminal.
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
// Whether somebody will read a summary of work that went well: on a terminal, or with -v.
bool wants_summary();

// Whether ds-run has started this tool. Its summary then says what the tool would warn of, and does
// not repeat that every night.
bool is_within_run();

// Printed at every verbosity.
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

    // Whether it is time for show(), so that callers need not format lines that nobody sees.
    bool due() const;
    void show(std::string_view status);

private:
    bool enabled_;
    bool shown_ = false;
    std::chrono::steady_clock::time_point next_;
};

}  // namespace ds
