// Applies boosts, pins and meaning to a query for a cluster, and matches URLs by wildcards.
#pragma once

#include "index/match/steering.hpp"

namespace ds {

std::string wildcard_clause(std::string_view wildcard);

std::string steered_query(std::string query, const Steering& steering);

}  // namespace ds
