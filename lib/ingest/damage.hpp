// Finds the documents whose copies in the ledger are damaged, and has them fetched again.
#pragma once

#include "index/format/share.hpp"
#include "ledger/ledger.hpp"

namespace ds {

struct Findings {
    std::array<uint64_t, seed_count> shown{};  // the number of documents with each seed
    std::vector<Page> damaged;
};

// Reads every document, and prints the URLs of the first few that are damaged.
Findings read_documents(Ledger& ledger, const Store& store);

// Makes the next run fetch the pages again and replace what is stored, even if they have not
// changed. If `drop` is true, their documents are removed until then.
void mark_damaged(Ledger& ledger, std::vector<Page> pages, bool drop);

std::string describe_damage(size_t pages);

}  // namespace ds
