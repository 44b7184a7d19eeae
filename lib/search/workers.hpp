// Tells which of the workers that divide a crawl are missing from an index or a store.
#pragma once

#include <span>

#include "base/store.hpp"

namespace ds {

// Returns, in order, each worker K/N that is not in `present` although another worker with that N
// is.
std::vector<Shard> absent_workers(std::span<const Shard> present);

// Returns a text such as "the workers 2/4 and 3/4". A long list is shortened.
std::string name_workers(std::span<const Shard> workers);

}  // namespace ds
