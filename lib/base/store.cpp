#include "base/store.hpp"

#include <thread>

#include "base/error.hpp"
#include "base/names.hpp"
#include "base/strings.hpp"

namespace ds {

std::string Shard::name() const {
    return fmt::format("{}of{}", number, count);
}

Store Store::share(const Shard& shard) const {
    return {root, std::string(whole_domain()) + (shard.count == 1 ? "" : "@" + shard.name())};
}

std::optional<Shard> parse_shard(std::string_view text) {
    const std::string plain = replaced(text, "of", "/");
    const auto [number, count] = cut(plain, '/');
    const Shard shard{to_number<size_t>(number).value_or(0), to_number<size_t>(count).value_or(0)};
    const bool valid =
        shard.number > 0 && shard.number <= shard.count && shard.count <= most_workers;
    return valid ? std::optional(shard) : std::nullopt;
}

std::vector<std::string> stored_domains(const Path& root) {
    std::vector<std::string> names;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(root, ignored)) {
        const Store store{root, entry.path().filename()};
        if (std::filesystem::exists(store.index(), ignored) ||
            std::filesystem::exists(store.ledger(), ignored)) {
            names.push_back(store.domain);
        }
    }
    std::ranges::sort(names);
    return names;
}

void check_domain_name(std::string_view name) {
    const auto is_allowed = [](char c) {
        return is_alnum(c) || !is_ascii(c) || contains("-_.", {&c, 1});
    };
    const auto [whole, worker] = cut(name, '@');
    const bool has_worker = parse_shard(worker).value_or(Shard()).name() == worker;
    if (whole.empty() || whole.starts_with('.') ||
        !std::ranges::all_of(has_worker ? whole : name, is_allowed)) {
        fail("\"{}\" is not a name for a domain; use letters, digits and -_.", name);
    }
}

Path lock_path(const Store& store, Role role) {
    constexpr auto files =
        names_for<Role>("lock", "run.lock", "bridge.lock", "host.lock", "sites.lock",
                        "watcher.lock", "visitor.lock", "embedder.lock");
    return store.folder() / files[role];
}

Fd lock_store(const Store& store, Role role) {
    // A process that was just killed needs a moment to release its lock.
    constexpr int attempts = 50;
    constexpr std::chrono::milliseconds pause(10);

    constexpr auto tools = names_for<Role>("ds-index", "ds-run", "ds-bridge", "ds-run", "ds-sites",
                                           "ds-run", "ds-erase", "ds-run");

    make_folders(store.folder());
    for (int attempt = 0; attempt < attempts; ++attempt) {
        if (auto lock = try_lock(lock_path(store, role))) {
            return std::move(*lock);
        }
        for (const Role brief : {Role::watcher, Role::visitor}) {
            attempt = role != brief && is_locked(lock_path(store, brief)) ? 0 : attempt;
        }
        std::this_thread::sleep_for(pause);
    }
    throw Locked(fmt::format("{} is locked: another {} is using it; try again when that has ended",
                             store.folder().string(), tools[role]));
}

// The first check keeps a waiting visitor from making a second writer wait too.
bool try_visit(const Store& store, const std::function<void()>& write) {
    if (is_locked(lock_path(store, Role::writer))) {
        return false;
    }
    const Fd visitor = wait_for_lock(lock_path(store, Role::visitor));
    const std::optional<Fd> writer = try_lock(lock_path(store, Role::writer));
    if (writer) {
        write();
    }
    return writer.has_value();
}

}  // namespace ds
