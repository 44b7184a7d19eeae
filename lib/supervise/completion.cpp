#include "supervise/completion.hpp"

#include <fcntl.h>

#include "base/log.hpp"
#include "base/utf8.hpp"
#include "process/guard.hpp"
#include "supervise/driver.hpp"
#include "supervise/helper.hpp"

namespace ds {
namespace {

constexpr size_t searched_script_bytes = size_t{64} << 10;

void log_event(const Store& store, std::string_view event) {
    const std::string line = fmt::format("[{}] {}", format_rfc3339(now()), printable(event));
    warn("{}", line);
    make_folders(store.root);
    write_all(open_file(store.root / "robot.log", O_WRONLY | O_CREAT | O_APPEND).get(),
              line + '\n');
}

std::string description_in(std::string_view script) {
    constexpr std::string_view mark = "description=";
    for (std::string_view line : split(script, "\r\n")) {
        line = trim(without_bom(line));
        if (line.starts_with('#') && starts_with_nocase(trim(line.substr(1)), mark)) {
            const std::string_view text = trim(cut(line, '=').second);
            return valid_utf8(text.starts_with('"') || text.starts_with('\'')
                                  ? cut(text.substr(1), text.front()).first
                                  : text);
        }
    }
    return {};
}

}  // namespace

bool run_hook(const Store& store, const Config& config, std::span<const Summary> summaries) {
    std::string lines;
    Exit worst = Exit::done;
    for (const Summary& summary : summaries) {
        encode(summary, lines);
        lines += '\n';
        worst = worse_of(worst, summary.exit());
    }
    const Guard guard;
    const ScratchFolder scratch;
    guard.take_folder(scratch.path());
    replace_file(scratch.path() / "summary", lines, Durability::cached);
    const Fd input = open_file(scratch.path() / "summary", O_RDONLY);

    Environment environment = environment_for(store, config, {});
    environment.erase("DS_RUN");
    environment["DS_DOMAIN"] = summaries.size() == 1 ? summaries.front().domain : "";
    environment.insert({{"DS_SUMMARY", scratch.path() / "summary"},
                        {"DS_STATUS", std::to_string(static_cast<int>(worst))}});

    SignalWatch signals;
    const std::string& name = config.hook->words.front();
    log_event(store, "Run cmd: " + name);
    const HelperResult result =
        run_helper(*config.hook, environment, input.get(), config.hook_timeout, signals);
    log_event(store, (result.failure.empty() ? "Complete cmd: " : "Failed cmd: ") + name);
    if (result.interrupted) {
        throw Error("the hook " + result.failure, Exit::incomplete);
    }
    if (!result.failure.empty()) {
        log_error("the hook " + result.failure);
    }
    return result.failure.empty();
}

bool goes_on(const Store& store, const Config& config, size_t runs) {
    if (config.on_completion == OnCompletion::quit) {
        if (config.hook) {
            log_event(store, "Workload complete.");
        }
        return false;
    }
    SignalWatch signals(SIGUSR1);
    const bool idle = config.on_completion == OnCompletion::idle;
    if (idle) {
        log_event(store, "Robot is idle.");
    }
    const auto end = Clock::now() + config.loop_delay;
    while (!signals.was_woken() && (idle || Clock::now() < end)) {
        if (signals.wait(idle ? std::chrono::hours(1)
                              : std::chrono::ceil<std::chrono::milliseconds>(end - Clock::now()))) {
            return false;
        }
    }
    log_event(store, fmt::format("Restart Robot: loop {}", runs + 1));
    return true;
}

std::vector<HookScript> list_hooks(const Path& folder) {
    constexpr std::string_view prefix = "cmdHook";
    std::error_code error;
    std::vector<HookScript> hooks;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        const std::string name = entry.path().filename();
        if (std::error_code ignored;
            !name.starts_with(prefix) || name.ends_with('~') || !entry.is_regular_file(ignored)) {
            continue;
        }
        const std::string start =
            read_up_to(open_file(entry.path(), O_RDONLY).get(), searched_script_bytes).value_or("");
        if (!contains(start, std::string_view("\0", 1))) {
            hooks.push_back({entry.path(), description_in(start)});
        }
    }
    if (error) {
        fail("cannot read {}: {}", folder.string(), error.message());
    }
    std::ranges::sort(hooks, {}, &HookScript::path);
    return hooks;
}

}  // namespace ds
