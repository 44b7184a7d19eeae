// Finds the Access lines that apply to a page, and applies changed lines to the stored pages.
#pragma once

#include "access/file_rights.hpp"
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
    // differ for a page from a bridge, for example. So does the rule of a source that lies within
    // an
    // earlier one. If none of them is stated, the rules that the store has for other sources apply.
    AccessRule rule_for(SourceId source, const std::string& url) const;

    // Stores the source's rule. If any rule has changed, applies it to the source's pages at once,
    // so that it also holds for the pages that are not fetched again. A rule from -o or from
    // another
    // configuration file stays until another rule is stated.
    void enforce(const Source& source);

private:
    RunLog& log_;
    const Config& config_;
    uint64_t context_ = 0;  // 0 if the configuration has no Access line
    std::optional<Scope> scope_;
    StringMap<StoredRule> stored_;
    std::map<SourceId, AccessRule> by_source_;

    // Each rule with the start of the URLs that it covers.
    using PrefixRules = std::vector<std::pair<std::string, AccessRule>>;
    PrefixRules shadowed_;
    PrefixRules of_other_sources_;
};

// Reads the rights of a local file that a run does not fetch. Returns nothing for any other page,
// and for a file that is out of reach.
std::optional<Rights> rights_on_disk(const Page& page, FileRights& reader);

// Gives each source without an Access line the rule that the store remembers for it.
void add_remembered_rules(Config& config, Ledger& ledger);

}  // namespace ds
