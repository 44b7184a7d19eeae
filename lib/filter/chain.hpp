// The directives of the enumerator and of the generator, checked and ready to call.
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
    // Without it the other is both, so that each bare directive is called once.
    std::optional<Chain> enumerator;
    Chain generator;
    std::vector<std::string> warnings;
};

// Each filter starts from `state`. Throws at the first mistake, naming file and line.
Chains make_chains(const RobotConfig& config, const Plugins& plugins, const FilterState& state);

}  // namespace ds
