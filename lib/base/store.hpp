// Where the files of one domain lie in a store.
#pragma once

#include <vector>

#include "base/file.hpp"

namespace ds {

struct Store {
    Path root = ".ds";
    std::string domain = "default";

    Path folder() const { return root / domain; }
    Path ledger() const { return folder() / "ledger.db"; }
    Path index() const { return folder() / "index"; }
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
