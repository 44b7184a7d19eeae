#include "supervise/helper.hpp"

namespace ds {

HelperResult run_helper(const Helper& helper, Environment environment, int input,
                        Seconds time_limit, SignalWatch& signals) {
    using namespace std::chrono_literals;
    const std::string& name = helper.words.front();
    std::optional<Process> process;
    try {
        process.emplace(Launch{.words = helper.words,
                               .environment = std::move(environment),
                               .inherits_environment = true,
                               .folder = helper.folder,
                               .input = input,
                               .output = STDERR_FILENO});
    } catch (const Error& error) {
        return {error.what(), static_cast<int>(Exit::fatal)};
    }

    const auto deadline = Clock::now() + time_limit;
    while (!process->ending()) {
        if (signals.wait(250ms)) {
            return {.failure = name + " was interrupted", .interrupted = true};
        }
        if (Clock::now() > deadline) {
            return {fmt::format("{} was stopped after {} s", name, time_limit.count())};
        }
    }
    const Ending ending = process->stop();
    return {ending.is_success() ? "" : name + " " + ending.text(), ending.status};
}

}  // namespace ds
