// XXH3 hashes, for checksums and for telling whether content changed.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ds {

uint64_t hash64(std::string_view bytes);

// Returns a 128-bit hash as 32 hexadecimal digits.
std::string digest_of(std::string_view bytes);

// Returns a random number that is very unlikely to be the id of anything in another store.
uint64_t random_id();

}  // namespace ds
