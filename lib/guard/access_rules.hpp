// Finds the Access lines that apply to a page, and applies changed lines to the stored pages.
#pragma once

#include "ledger/rights_log.hpp"
#include "ledger/run_log.hpp"
#include "scope/scope.hpp"

namespace ds {

class AccessRules {
public:
    // The configuration must outlive this object.
    AccessRules(RunLog& log, const Config& config);

    // Reads the sources' rules from the ledger again.
    void reload();

    // Both the rule of the page's source and that of the source that covers its URL apply. They
    // differ for a page from a bridge, for example.
    AccessRule rule_for(SourceId source, const std::string& url) const;

    // Stores the source's rule. If any rule has changed, applies it to the source's pages at once,
    // so that it also holds for the pages that are not fetched again. A rule from -o stays until
    // another rule is stated.
    void enforce(const Source& source);

private:
    RunLog& log_;
    const Config& config_;
    uint64_t context_ = 0;  // 0 if the configuration has no Access line
    std::optional<Scope> scope_;
    StringMap<StoredRule> stored_;
    std::map<SourceId, AccessRule> by_source_;
};

// Gives each source without an Access line the rule that an earlier -o option gave it.
void add_remembered_rules(Config& config, Ledger& ledger);

}  // namespace ds
