// Divides the sources of a configuration among workers, by host.
#pragma once

#include "base/store.hpp"
#include "config/config.hpp"

namespace ds {

// Whether this worker crawls the URL. URLs without a host belong to the first worker.
bool belongs_to(const Shard& shard, std::string_view url);

// Whether the domain cannot be divided, so that the first worker crawls all of it.
bool is_indivisible(const Config& config);

// Changes the configuration so that the worker crawls only its own sources, and stays away from the
// hosts of the other workers.
void keep_share(Config& config, const Shard& shard);

}  // namespace ds
