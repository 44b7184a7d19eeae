// XXH3 hashes, for checksums and for telling whether content changed.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace ds {

uint64_t hash64(std::string_view bytes);
// Returns the same as hash64() of the pieces joined together.
uint64_t hash64_of_pieces(std::span<const std::string_view> pieces);

// Returns a 128-bit hash as 32 hexadecimal digits.
std::string digest_of(std::string_view bytes);

// Returns a random number that is very unlikely to be the id of anything in another store.
uint64_t random_id();

}  // namespace ds
