#include "base/hash.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <random>

#include "base/owner.hpp"

namespace ds {

uint64_t hash64(std::string_view bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

uint64_t hash64_of_pieces(std::span<const std::string_view> pieces) {
    const Owner<XXH3_state_t, XXH3_freeState> state(XXH3_createState());
    if (!state) {
        throw std::bad_alloc();
    }
    XXH3_64bits_reset(state.get());
    for (const std::string_view piece : pieces) {
        XXH3_64bits_update(state.get(), piece.data(), piece.size());
    }
    return XXH3_64bits_digest(state.get());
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
