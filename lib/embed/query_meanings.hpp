// Gets the meanings of queries from the model server, in one quick attempt each.
#pragma once

#include "config/config.hpp"
#include "search/meaning.hpp"

namespace ds {

// An Embed line in the configuration overrides the one that the index has. The key is that of the
// configuration, or else the one that a store remembers for the same server.
std::unique_ptr<MeaningSource> open_meanings(const Config& config,
                                             std::span<const SearchedStore> stores);

}  // namespace ds
