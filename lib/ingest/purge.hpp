// Removes the text of erased and deleted documents from the files of a store.
#pragma once

#include "erasure/erasures.hpp"
#include "ingest/index_feed.hpp"

namespace ds {

// Returns the record as the ledger may have it if its URL is erased: without any text. A listing or
// a web page keeps the URLs of its links, so that the documents beyond it stay reachable.
Record erased_record(const Record& record);

// Returns the pages that the erasures cover.
std::vector<Page> erased_pages(Ledger& ledger, const Erasures& erasures);

// The caller of these two must hold the writer lock, and must not be in a transaction. They throw,
// with exit status 75, if an index cannot be reached or a reader keeps the ledger's log in use.

// Rewrites the ledger and the indexes, so that they hold nothing but the present documents.
void compact_store(Ledger& ledger, IndexFeed& feed);

// Carries out the erasures that are not yet purged. It is safe to repeat after a crash.
void purge_erased(Ledger& ledger, IndexFeed& feed, const Store& store, const Config& config);

// Removes the mirror's copies of the erased documents, and of the files that enclose them.
void purge_mirror(Ledger& ledger, const Erasures& erasures, const Store& store,
                  const Config& config);

// Makes the next run fetch the pages that were erased, and that `erasures` no longer covers.
void readmit(Ledger& ledger, const Erasures& erasures);

}  // namespace ds
