// Writes one ledger's documents to an index of a cluster, which other workers may share.
#pragma once

#include "config/index_address.hpp"
#include "index/write/sink.hpp"

namespace ds {

// `worker` is empty without --shard. `timeout` overrides that of the address.
std::unique_ptr<IndexSink> cluster_sink(const IndexAddress& address, std::string worker,
                                        std::optional<Seconds> timeout = {});

}  // namespace ds
