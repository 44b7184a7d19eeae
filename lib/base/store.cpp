#include "base/store.hpp"

#include <thread>

#include "base/error.hpp"

namespace ds {

Fd lock_store(const Store& store, Role role) {
    // A process that was just killed needs a moment to let go.
    constexpr int attempts = 50;
    constexpr std::chrono::milliseconds pause(10);

    make_folders(store.folder());
    for (int attempt = 0; attempt < attempts; ++attempt) {
        if (auto lock = try_lock(store.folder() / (role == Role::run ? "run.lock" : "lock"))) {
            return std::move(*lock);
        }
        std::this_thread::sleep_for(pause);
    }
    throw Error(fmt::format("{} is locked: another {} is using it; try again when that has ended",
                            store.folder().string(), role == Role::run ? "ds-run" : "ds-index"),
                Exit::incomplete);
}

}  // namespace ds
