// Settles the entries of a bridge's feed. All within the caller's transaction.
#pragma once

#include "ledger/feed_log.hpp"

namespace ds {

// A deletion that the feed asks for takes effect at once. Other changes to documents are held.
void settle_entry(RunLog& log, FeedEntry entry, const Record& record);

struct FeedRelease {
    bool sweep = false;  // of what a full feed leaves out
    bool force = false;
};

// Lets the held changes through the deletion guard, and gives its objection if some must stay.
std::optional<std::string> release_feed(RunLog& log, SourceId source, const Config& config,
                                        FeedRelease how);

struct UnindexedEntries {
    bool are_all = false;  // of the pages that the feed puts
    std::string text;      // their number, and the reason for one of them
};

// Nothing if every page that the latest feed puts has a document.
std::optional<UnindexedEntries> unindexed_entries(RunLog& log, SourceId source);

}  // namespace ds
