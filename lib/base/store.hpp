// Tells where the files of a domain are in a store, and locks the store.
#pragma once

#include <functional>
#include <vector>

#include "base/file.hpp"
#include "base/strings.hpp"

namespace ds {

// Identifies one of several workers that divide a domain's sources. Workers count from 1.
struct Shard {
    size_t number = 1;
    size_t count = 1;

    // Returns a name such as "1of3".
    std::string name() const;
};

constexpr size_t most_workers = 1024;

// Parses a text such as "1/3" or "1of3". Returns nothing if the text is invalid.
std::optional<Shard> parse_shard(std::string_view text);

// A worker's share of a domain is a domain of its own, such as default@1of3.
struct Store {
    Path root = ".ds";
    std::string domain = "default";

    Path folder() const { return root / domain; }
    Path ledger() const { return folder() / "ledger.db"; }
    Path index() const { return folder() / "index"; }
    Path index_list() const { return folder() / "indexes"; }

    Path erasures() const { return folder() / "erased"; }
    Path embed_key() const { return folder() / "embed-key"; }
    Path history() const { return folder() / "history"; }

    // The cookies and the deferred mirror exist only while a run is open.
    Path cookies() const { return folder() / "cookies"; }
    Path deferred_mirror() const { return folder() / "deferred-mirror"; }

    std::string_view whole_domain() const { return cut(domain, '@').first; }
    std::string_view worker() const { return cut(domain, '@').second; }
    // Returns the given worker's share of the domain. A sole worker uses the domain itself.
    Store share(const Shard& shard) const;
};

// Returns the sorted names of the domains that have a ledger or an index.
std::vector<std::string> stored_domains(const Path& root);

// Throws unless the name is safe as the name of a folder directly within the store.
void check_domain_name(std::string_view name);

// Each role has its own lock. A writer is any process that changes documents. A run starts writers,
// one after another. A host is the ds-run that runs an Indexer program, and it starts runs.
enum class Role { writer, run, bridge, host, sites, watcher, visitor, embedder };

Path lock_path(const Store& store, Role role);

// Takes the lock for the role. Throws Locked if another process holds it. A watcher holds its
// own lock only while it writes, and during that time the others wait instead. So does a visitor,
// which is ds-erase or a ds-index that adds vectors.
Fd lock_store(const Store& store, Role role);

// Calls `write` with the writer lock, as a visitor, unless another process holds that lock. Returns
// whether `write` was called.
bool try_visit(const Store& store, const std::function<void()>& write);

}  // namespace ds
