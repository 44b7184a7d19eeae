// Walks a tree of files.
#pragma once

#include <functional>

#include "config/config.hpp"
#include "record/record.hpp"
#include "source/file/folder.hpp"

namespace ds {

// Emits a record for every file beneath the root, except litter. For a folder that cannot be read,
// logs an error and emits a `keep` record. Returns true if every folder could be read.
bool walk_tree(const ListingRules& rules, const Config& config,
               const std::function<void(const Record&)>& emit);

}  // namespace ds
