// Answers queries from an index of a cluster.
#pragma once

#include "search/engine.hpp"

namespace ds {

std::unique_ptr<Engine> open_cluster(const IndexAddress& address,
                                     std::span<const SynonymList> synonyms);

}  // namespace ds
