// Folds the crawled documents that are the same into one hit.
#pragma once

#include "run/run_scope.hpp"

namespace ds {

// The result depends only on the documents, not on the order in which they came. Gives the
// number of folded ones.
size_t fold_duplicates(Ledger& ledger, const RunScope& scope);

}  // namespace ds
