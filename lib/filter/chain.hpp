// Checks the directives of the enumerator and the generator, and turns them into chains of
// functions.
#pragma once

#include "filter/plugin.hpp"

namespace ds {

struct ChainLink {
    const FilterCall* call;
    Function function;
};

struct Chain {
    std::string name;
    std::vector<ChainLink> links;  // in the order of their phases

    bool has(FilterPhase phase) const {
        return std::ranges::any_of(
            links, [&](const ChainLink& link) { return link.call->phase == phase; });
    }
};

struct Chains {
    // If `enumerator` is empty, `generator` serves as both filters, so that a directive outside any
    // <Filter> block is called only once.
    std::optional<Chain> enumerator;
    Chain generator;
    std::vector<std::string> warnings;
};

// Each filter starts with its own copy of `state`. Throws at the first mistake, naming the file and
// the line.
Chains make_chains(const RobotConfig& config, const Plugins& plugins, const FilterState& state);

}  // namespace ds
