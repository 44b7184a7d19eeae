// The parts of an opensearch: address.
#pragma once

#include "base/time.hpp"
#include "config/index_address.hpp"

namespace ds {

struct ClusterAddress {
    std::string name;                // for messages
    std::vector<std::string> nodes;  // such as http://host:9200
    std::string index;
    std::string domain;  // as it is spelled, if the name of the index ends in it
    std::string user;
    std::string password;
    Path ca_file;
    Seconds timeout{120};

    // For a new index.
    size_t shards = 1;
    std::optional<size_t> replicas;
};

// Looks up its references. Throws if it makes no sense.
ClusterAddress parse_cluster_address(const IndexAddress& address);

}  // namespace ds
