// Hides the documents that ds may no longer read while it can read the rest of their source.
//
// Whoever withdrew the permission wants the text out of searches. The text stays in the ledger, and
// is shown again as soon as ds can read the document.
#pragma once

#include "guard/census.hpp"

namespace ds {

// Hides a document whose page was refused.
void hide(Ledger& ledger, const Page& page);

// Drops the held update that would put a login form in place of the page's document. The document
// is hidden if `hidden`, and otherwise only counts as failed.
void refuse_form(RunLog& log, PageId id, bool hidden);

// Returns true if this number of refusals in one source suggests that a login has expired.
bool are_too_many_refusals(size_t refused, const SourceFacts& facts);

}  // namespace ds
