// Hides the documents that ds may no longer read while it can read the rest of their source.
//
// Whoever took the right away wants the text out of sight. It stays in the ledger, and is shown
// again as soon as it can be read.
#pragma once

#include "guard/census.hpp"

namespace ds {

// Hides a document whose page was refused.
void hide(Ledger& ledger, const Page& page);

// Drops the held update that would put a login form in place of the page's document. The document
// is hidden if `hidden`, and otherwise only counts as failed.
void refuse_form(RunLog& log, PageId id, bool hidden);

// Whether so many refusals in one source look more like a login that has expired.
bool are_too_many_refusals(size_t refused, const SourceFacts& facts);

}  // namespace ds
