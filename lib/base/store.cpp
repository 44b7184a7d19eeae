#include "base/store.hpp"

#include <thread>

#include "base/error.hpp"
#include "base/names.hpp"
#include "base/strings.hpp"

namespace ds {

void check_domain_name(std::string_view name) {
    const auto is_allowed = [](char c) {
        return is_alnum(c) || !is_ascii(c) || contains("-_.", {&c, 1});
    };
    if (name.empty() || name.starts_with('.') || !std::ranges::all_of(name, is_allowed)) {
        fail("\"{}\" is not a name for a domain; use letters, digits and -_.", name);
    }
}

Fd lock_store(const Store& store, Role role) {
    // A process that was just killed needs a moment to let go.
    constexpr int attempts = 50;
    constexpr std::chrono::milliseconds pause(10);

    constexpr auto files = names_for<Role>("lock", "run.lock", "bridge.lock");
    constexpr auto tools = names_for<Role>("ds-index", "ds-run", "ds-bridge");

    make_folders(store.folder());
    for (int attempt = 0; attempt < attempts; ++attempt) {
        if (auto lock = try_lock(store.folder() / files[role])) {
            return std::move(*lock);
        }
        std::this_thread::sleep_for(pause);
    }
    throw Error(fmt::format("{} is locked: another {} is using it; try again when that has ended",
                            store.folder().string(), tools[role]),
                Exit::incomplete);
}

}  // namespace ds
