// Decides which stores and domains ds-query and ds-serve search.
#pragma once

#include "cli/command_line.hpp"
#include "search/places.hpp"

namespace ds {

// If `names` is empty, all domains are searched. A domain's name also selects the shares of all its
// workers. `config` must be the configuration that `context` loads.
std::vector<SearchedStore> searched_stores(const Context& context, const Config& config,
                                           std::span<const std::string> names);

}  // namespace ds
