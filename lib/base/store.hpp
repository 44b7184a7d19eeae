// Where the files of one domain lie in a store.
#pragma once

#include <vector>

#include "base/file.hpp"
#include "base/strings.hpp"

namespace ds {

// One of several workers that divide a domain's sources. It counts from 1.
struct Shard {
    size_t number = 1;
    size_t count = 1;

    // Such as 1of3.
    std::string name() const;
};

constexpr size_t most_workers = 1024;

// From K/N, or from a name.
std::optional<Shard> parse_shard(std::string_view text);

// A worker's share of a domain is a domain of its own, such as default@1of3.
struct Store {
    Path root = ".ds";
    std::string domain = "default";

    Path folder() const { return root / domain; }
    Path ledger() const { return folder() / "ledger.db"; }
    Path index() const { return folder() / "index"; }
    Path index_list() const { return folder() / "indexes"; }

    // These two exist only while a run is open.
    Path cookies() const { return folder() / "cookies"; }
    Path deferred_mirror() const { return folder() / "deferred-mirror"; }

    std::string_view whole_domain() const { return cut(domain, '@').first; }
    std::string_view worker() const { return cut(domain, '@').second; }
    // That worker's share of the domain. The only worker has the domain itself.
    Store share(const Shard& shard) const;
};

// The domains that have a ledger or an index, in the order of their names.
std::vector<std::string> stored_domains(const Path& root);

// Throws unless it can name a folder of the store and no other.
void check_domain_name(std::string_view name);

// Whoever changes documents is the writer. A run starts writers, one after another.
// The host of an Indexer starts runs.
enum class Role { writer, run, bridge, host, sites };

// Throws, for exit 75, if another process has that role.
Fd lock_store(const Store& store, Role role);

}  // namespace ds
