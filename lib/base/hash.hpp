// XXH3 hashes, for checksums and for telling whether content changed.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ds {

uint64_t hash64(std::string_view bytes);

// 128 bits as 32 hexadecimal digits.
std::string digest_of(std::string_view bytes);

// A number that no other store is likely to have drawn.
uint64_t random_id();

}  // namespace ds
