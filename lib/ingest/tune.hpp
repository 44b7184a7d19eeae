// Gives the indexes the present pins, boosts, weights and synonyms, without a crawl.
#pragma once

#include "config/config.hpp"
#include "ledger/ledger.hpp"

namespace ds {

// Returns a warning for each pin whose page is gone, and for each boost that matches nothing.
std::vector<std::string> tuning_warnings(Ledger& ledger, const Tuning& tuning);

// Takes the writer lock, and prints those warnings.
void tune_indexes(const Store& store, const Config& config);

}  // namespace ds
