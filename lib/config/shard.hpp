// Divides the sources of a configuration among workers, by host.
#pragma once

#include "base/store.hpp"
#include "config/config.hpp"

namespace ds {

// URLs without a host are the first worker's.
bool belongs_to(const Shard& shard, std::string_view url);

// Whether all of the domain is the first worker's.
bool is_indivisible(const Config& config);

// Leaves the worker its own sources, and forbids it the hosts of the others.
void keep_share(Config& config, const Shard& shard);

}  // namespace ds
