// Tells which of the workers that divide a crawl are missing from an index or a store.
#pragma once

#include <span>

#include "base/store.hpp"

namespace ds {

// The other workers of the divisions that `present` belong to, in order.
std::vector<Shard> absent_workers(std::span<const Shard> present);

// Such as "the workers 2/4 and 3/4". It names only the first few of many.
std::string name_workers(std::span<const Shard> workers);

}  // namespace ds
