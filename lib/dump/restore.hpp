// Reads dumps into a store. Nothing of them is committed before all of the input is known to be
// whole. A URL that the store has already is replaced, and the others stay.
#pragma once

#include "ingest/index_feed.hpp"

namespace ds {

struct RestoreOptions {
    Path root;
    std::string domain;          // empty for all
    std::optional<Shard> shard;  // whose pages to take, however the dump was divided
    IndexFeed::Start start = IndexFeed::Start::as_it_is;
    std::function<Config(const Store&)> config_for;
};

void restore(int input, const RestoreOptions& options);

}  // namespace ds
