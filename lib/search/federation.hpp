// Several engines as one. Each scores by its own statistics.
#pragma once

#include "search/engine.hpp"

namespace ds {

struct FederationMember {
    std::unique_ptr<Engine> engine;
    size_t first_index = 0;  // is added to the `index` of its hits
};

// The synonyms are those of the first.
std::unique_ptr<Engine> federate(std::vector<FederationMember> members);

}  // namespace ds
