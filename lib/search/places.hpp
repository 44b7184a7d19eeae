// Finds the indexes of a domain. A store remembers those that DBAddr named, so that tools which
// are given no configuration use the same ones.
#pragma once

#include "base/store.hpp"
#include "config/config.hpp"
#include "index/format/manifest.hpp"

namespace ds {

struct IndexList {
    std::vector<IndexAddress> addresses;
    Manifest model;  // their settings and synonyms
};

std::optional<IndexList> remembered_indexes(const Store& store);
// Without addresses they are forgotten.
void remember_indexes(const Store& store, const IndexList& list);

// Those that a writer keeps up to date; at least one.
std::vector<IndexAddress> written_indexes(const Store& store, const Config& config);

struct SearchedStore {
    Store store;  // its root may be an index's own address
    std::vector<IndexAddress> configured;

    // False for a domain whose first run has not come far enough.
    bool has_index() const;
};

struct IndexPlace {
    IndexAddress address;
    std::string domain;
};

// Each index once, and the folders first. Throws if one is missing.
std::vector<IndexPlace> find_indexes(std::span<const SearchedStore> stores);

}  // namespace ds
