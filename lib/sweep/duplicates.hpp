// Folds the crawled documents that are the same into one hit.
#pragma once

#include "crawl/run_scope.hpp"

namespace ds {

// The counts cover the whole domain.
struct DocumentCount {
    size_t shown = 0;
    size_t folded = 0;
};

// The result depends only on the documents, not on the order in which they came.
DocumentCount fold_duplicates(Ledger& ledger, const RunScope& scope);

}  // namespace ds
