#include "search/workers.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

namespace ds {

std::vector<Shard> absent_workers(std::span<const Shard> present) {
    std::map<size_t, std::set<size_t>> divisions;
    for (const Shard& worker : present) {
        divisions[worker.count].insert(worker.number);
    }

    std::vector<Shard> absent;
    for (const auto& [count, numbers] : divisions) {
        for (size_t number = 1; number <= count; ++number) {
            if (!numbers.contains(number)) {
                absent.push_back({number, count});
            }
        }
    }
    return absent;
}

std::string name_workers(std::span<const Shard> workers) {
    constexpr size_t most_named = 20;
    std::vector<std::string> names;
    for (const Shard& worker : workers.first(std::min(workers.size(), most_named))) {
        names.push_back(fmt::format("{}/{}", worker.number, worker.count));
    }
    if (workers.size() > most_named) {
        names.push_back(fmt::format("{} more", workers.size() - most_named));
    }
    if (names.size() <= 1) {
        return "the worker " + join(names, "");
    }

    const std::string last = std::move(names.back());
    names.pop_back();
    return fmt::format("the workers {} and {}", join(names, ", "), last);
}

}  // namespace ds
