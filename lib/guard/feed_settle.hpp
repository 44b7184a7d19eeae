// Settles the entries of a bridge's feed. Everything happens within the caller's transaction.
#pragma once

#include "guard/access_rules.hpp"
#include "ledger/feed_log.hpp"

namespace ds {

// A deletion that the feed asks for takes effect at once. Other changes to documents are held.
void settle_entry(RunLog& log, FeedEntry entry, const Record& record, const AccessRules& rules);

struct FeedRelease {
    bool sweep = false;  // also remove the pages that a full feed does not list
    bool force = false;
};

// Applies the held changes that the deletion guard allows. Returns the guard's objection if some
// changes stay held.
std::optional<std::string> release_feed(RunLog& log, SourceId source, const Config& config,
                                        FeedRelease how);

struct UnindexedEntries {
    bool are_all = false;  // no page that the feed adds or changes was indexed
    std::string text;      // the number of such pages, and the reason for one of them
};

// Returns nothing if every page that the latest feed adds or changes has a document.
std::optional<UnindexedEntries> unindexed_entries(RunLog& log, SourceId source);

}  // namespace ds
