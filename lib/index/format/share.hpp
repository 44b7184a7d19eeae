// Spreads documents over several indexes. A hash of the URL gives each document a seed, and each
// index holds one range of seeds.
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
    uint32_t number = 0;  // from 0 to count - 1
    uint32_t count = 1;

    bool has(Seed seed) const { return seed * count / seed_count == number; }
    bool has(std::string_view url) const { return count == 1 || has(seed_of(url)); }

    bool operator==(const Share&) const = default;
};

// Describes which documents one index holds.
struct Portion {
    uint64_t ledger_id;
    Share share;
    bool filling = false;   // a rebuild is in progress, which a cluster shows before the commit
    bool repeated = false;  // workers that divide the hosts in different ways wrote to it
    std::vector<Shard> absent_workers;  // workers that have never written to the cluster
};

}  // namespace ds
