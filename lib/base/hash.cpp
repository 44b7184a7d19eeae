#include "base/hash.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <random>

namespace ds {

uint64_t hash64(std::string_view bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

std::string digest_of(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

uint64_t random_id() {
    std::random_device device;
    return std::uniform_int_distribution<uint64_t>()(device);
}

}  // namespace ds
