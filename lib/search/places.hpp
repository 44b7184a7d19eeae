// Finds the indexes of a domain. A store remembers those that DBAddr named, so that tools which
// are given no configuration use the same ones.
#pragma once

#include "base/store.hpp"
#include "config/config.hpp"
#include "index/format/manifest.hpp"

namespace ds {

struct IndexList {
    std::vector<IndexAddress> addresses;
    Manifest model;  // holds the indexes' settings and synonyms
};

std::optional<IndexList> remembered_indexes(const Store& store);
// An empty list of addresses makes the store forget its indexes.
void remember_indexes(const Store& store, const IndexList& list);

// Returns the indexes that a writer keeps up to date. There is at least one.
std::vector<IndexAddress> written_indexes(const Store& store, const Config& config);

class NoIndex : public Error {
public:
    using Error::Error;
};

struct SearchedStore {
    Store store;  // its root may be the address of an index
    std::vector<IndexAddress> configured;
    bool may_lack_index = false;  // it is then left out, if another store has an index

    // False for a domain whose first run has not yet written an index.
    bool has_index() const;
};

struct IndexPlace {
    IndexAddress address;
    std::string domain;
};

// Returns each index once, with the folders before the clusters. Throws NoIndex if an index is
// missing.
std::vector<IndexPlace> find_indexes(std::span<const SearchedStore> stores);

// The store, but not its index, remembers where the key of the Embed server is. Whoever gives
// somebody an index could otherwise have any file or variable sent to any server.
void remember_embed_key(const Store& store, const Config& config);
std::optional<Secret> remembered_embed_key(const Store& store, const std::string& server);

}  // namespace ds
