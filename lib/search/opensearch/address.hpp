// Parses an opensearch: address into its parts.
#pragma once

#include "base/time.hpp"
#include "config/index_address.hpp"

namespace ds {

struct ClusterAddress {
    std::string name;                // for messages
    std::vector<std::string> nodes;  // such as http://host:9200
    std::string index;
    std::string domain;  // the domain with its capitals, if the index's name ends in it
    std::string user;
    std::string password;
    Path ca_file;
    Seconds timeout{120};

    // Used only when the index is created.
    size_t shards = 1;
    std::optional<size_t> replicas;
};

// Resolves ${env:} and ${file:} references. Throws if the address is malformed.
ClusterAddress parse_cluster_address(const IndexAddress& address);

}  // namespace ds
