// Stores the Access line of each source, and hands a change of rights down from a folder or a
// mailbox to what is in it.
#pragma once

#include "ledger/ledger.hpp"

namespace ds {

struct StoredRule {
    AccessRule rule;
    uint64_t context = 0;  // a hash of all Access lines when the rule was last applied

    bool operator==(const StoredRule&) const = default;
};

class RightsLog {
public:
    explicit RightsLog(Ledger& ledger) : ledger_(ledger), database_(ledger.database_) {}

    // A rule is kept under the name of its source, or under the root URL of a site of ds-sites.
    StringMap<StoredRule> rules();
    void save(const std::string& name, const StoredRule& stored);

    // Must be called when a record turns `old` into `page`. Everything below a folder is narrowed
    // at once, because a run may never reach it. Parts get the new rights with the next commit.
    void pass_down(const Page& old, const Page& page);

    // Does the work that pass_down() has left for the commit.
    void update_parts();

private:
    std::vector<PageId> pages_below(const std::string& start);

    Ledger& ledger_;
    Database& database_;
};

}  // namespace ds
