// Finds the pins that apply to a query.
#pragma once

#include "search/engine.hpp"

namespace ds {

struct FoundPins {
    std::vector<Lift> lifts;
    std::vector<Pin> gone;  // those whose page the engine does not have
};

// A pin applies if the query has all its words, in any order and form. `typed` is from
// Engine::parse(), and `searched` is the same query after any corrections.
FoundPins find_pins(const Engine& engine, const Query& typed, const Query& searched);

}  // namespace ds
