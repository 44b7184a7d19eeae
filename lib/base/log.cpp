#include "base/log.hpp"

#include <unistd.h>

#include <cstdio>

#include "base/utf8.hpp"

namespace ds {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view clear_line = "\r\033[K";
constexpr auto progress_interval = 200ms;

struct LogSettings {
    std::string tool = "ds";
    Verbosity verbosity = Verbosity::normal;
    bool terminal = false;
};

LogSettings& settings() {
    static LogSettings instance;
    return instance;
}

void put(std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace

void set_up_log(std::string_view tool, Verbosity verbosity) {
    settings() = {std::string(tool), verbosity, isatty(STDERR_FILENO) == 1};
}

Verbosity verbosity() {
    return settings().verbosity;
}

std::string_view tool_name() {
    return settings().tool;
}

bool wants_summary() {
    return verbosity() == Verbosity::verbose ||
           (verbosity() == Verbosity::normal && settings().terminal);
}

bool is_within_run() {
    const char* value = std::getenv("DS_RUN");
    return value != nullptr && *value != '\0';
}

void log_error(std::string_view message) {
    const std::string_view prefix = settings().terminal ? clear_line : "";
    put(fmt::format("{}{}: {}\n", prefix, settings().tool, printable(message)));
}

Progress::Progress(bool wanted)
    : enabled_(wanted && settings().terminal && verbosity() != Verbosity::quiet),
      next_(std::chrono::steady_clock::now() + progress_interval) {}

Progress::~Progress() {
    if (shown_) {
        put(clear_line);
    }
}

bool Progress::due() const {
    return enabled_ && std::chrono::steady_clock::now() >= next_;
}

void Progress::show(std::string_view status) {
    put(fmt::format("{}{}: {}", clear_line, settings().tool, printable(status)));
    shown_ = true;
    next_ = std::chrono::steady_clock::now() + progress_interval;
}

}  // namespace ds
