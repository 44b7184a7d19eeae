// Reads dumps into a store. Nothing is committed until the whole input is known to be intact. A URL
// in the dump replaces the same URL in the store, and the store's other URLs stay.
#pragma once

#include "ingest/index_feed.hpp"

namespace ds {

struct RestoreOptions {
    Path root;
    std::string domain;          // empty for all
    std::optional<Shard> shard;  // take only this worker's pages, however the dump was divided
    IndexFeed::Start start = IndexFeed::Start::as_it_is;
    std::function<Config(const Store&)> config_for;
};

void restore(int input, const RestoreOptions& options);

}  // namespace ds
