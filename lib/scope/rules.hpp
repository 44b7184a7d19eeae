// Applies the configuration's rules for URLs and for content to a record.
#pragma once

#include "scope/scope.hpp"

namespace ds {

enum class Filtered {
    untouched,
    links_only,  // not a document any more, but its links still count
    denied,
};

// Unless the result is `untouched`, the record loses its body and gets a reason.
Filtered filter_record(Record& record, const Scope& scope);

// Whether there is a rule that neither the fetcher nor the ledger applies.
bool needs_filtering(const Config& config);

}  // namespace ds
