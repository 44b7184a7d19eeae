// How documents are spread over several indexes.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/hash.hpp"
#include "base/store.hpp"

namespace ds {

using Seed = uint8_t;
constexpr uint32_t seed_count = 256;

inline Seed seed_of(std::string_view url) {
    return static_cast<Seed>(hash64(url));
}

struct Share {
    uint32_t number = 0;  // below `count`
    uint32_t count = 1;

    bool has(Seed seed) const { return seed * count / seed_count == number; }
    bool has(std::string_view url) const { return count == 1 || has(seed_of(url)); }

    bool operator==(const Share&) const = default;
};

// What one index holds.
struct Portion {
    uint64_t ledger_id;
    Share share;
    bool filling = false;               // a cluster shows documents before their commit
    bool repeated = false;              // by workers that divide the hosts in different ways
    std::vector<Shard> absent_workers;  // that have never written to a cluster
};

}  // namespace ds
