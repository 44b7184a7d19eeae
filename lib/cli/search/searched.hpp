// Which stores and domains ds-query and ds-serve are asked to search.
#pragma once

#include "cli/command_line.hpp"
#include "search/places.hpp"

namespace ds {

// Without names it is all domains. A name stands for the shares of all its workers, too.
// `config` is the context's own.
std::vector<SearchedStore> searched_stores(const Context& context, const Config& config,
                                           std::span<const std::string> names);

}  // namespace ds
