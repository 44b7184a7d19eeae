// Inverts the links between documents, so that a document is indexed with the words that others use
// for it. The result depends only on the pages that the ledger holds, and not on their history.
#pragma once

#include "ledger/ledger.hpp"

namespace ds {

class LinkText {
public:
    explicit LinkText(Ledger& ledger) : ledger_(ledger), database_(ledger.database_) {}

    // A link counts only if everyone who has the target's rights may read the link's page too.
    Citations citations_of(std::string_view url, const Rights& rights);
    bool is_empty();

    // Whether a page's links have changed since the last settle().
    bool is_behind();

    // Takes in the changed links, and stores each document whose citations differ as a new change.
    // A document whose change is above `last_seen` is left alone, because no index has it yet.
    void settle(uint64_t last_seen);

private:
    struct Target {
        PageId page = 0;  // 0 unless an index may have the document
        Rights rights;
        Citations before;
    };
    using Targets = StringMap<Target>;

    bool settle_some(uint64_t last_seen);
    void note_target(const std::string& url, uint64_t last_seen, Targets& targets);
    void count_texts(std::string_view url, const Rights& rights, size_t redirects,
                     StringMap<uint64_t>& counts);

    Ledger& ledger_;
    Database& database_;
};

// Whether any of the packed links has a text or is a redirect.
bool cites_anything(std::string_view links_blob);

}  // namespace ds
