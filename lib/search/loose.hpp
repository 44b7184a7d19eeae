// Turns what a person typed into a query that finds something, and keeps an account of each step.
// Phrases in quotes, words after a plus sign, exclusions and limits are never changed.
#pragma once

#include "search/engine.hpp"
#include "search/loosening.hpp"

namespace ds {

struct LooseQuery {
    Query query;           // ready for Engine::search()
    std::string language;  // the query's own, or empty if that is not certain
    Loosening loosening;
};

enum class Repairs { allowed, none };

LooseQuery loosen(const Engine& engine, std::string_view text, const SearchOptions& options,
                  Repairs repairs = Repairs::allowed);

}  // namespace ds
