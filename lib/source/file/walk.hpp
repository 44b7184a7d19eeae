// Walks a tree of files.
#pragma once

#include <functional>

#include "record/record.hpp"
#include "source/file/folder.hpp"

namespace ds {

// Emits a record for every file beneath the root. A folder that cannot be read is reported and
// gives a `keep` record; the result is whether there was none.
bool walk_tree(const ListingRules& rules, const std::function<void(const Record&)>& emit);

}  // namespace ds
