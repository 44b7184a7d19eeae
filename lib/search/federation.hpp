// Searches several engines as one. Each engine scores by its own statistics.
#pragma once

#include "search/engine.hpp"

namespace ds {

struct FederationMember {
    std::shared_ptr<const Engine> engine;
    size_t first_index = 0;  // added to the `index` of this member's hits
};

// The result uses the synonyms of the first member.
std::shared_ptr<const Engine> federate(std::vector<FederationMember> members);

}  // namespace ds
