#include "guard/access_rules.hpp"

#include "base/hash.hpp"
#include "ledger/page_rights.hpp"

namespace ds {
namespace {

AccessRule rule_in_force(const Source& source, const StringMap<StoredRule>& stored) {
    const auto earlier = stored.find(source.name.text);
    const bool is_remembered = !source.settings.access.is_stated && earlier != stored.end() &&
                               earlier->second.rule.is_from_option;
    return is_remembered ? earlier->second.rule : source.settings.access;
}

}  // namespace

AccessRules::AccessRules(RunLog& log, const Config& config) : log_(log), config_(config) {
    std::string stated;
    for (const Source& source : config.sources) {
        stated += source.settings.access.is_stated
                      ? source.name.text + source.settings.access.text()
                      : "";
    }
    if (!stated.empty() || config.settings.access.is_stated) {
        context_ = hash64(stated) | 1;
        scope_.emplace(config);
    }
    reload();
}

void AccessRules::reload() {
    stored_ = RightsLog(log_.ledger()).rules();
    by_source_.clear();
    for (const SourceEntry& source :
         stored_.empty() ? std::vector<SourceEntry>() : log_.sources()) {
        if (const auto found = stored_.find(source.name.text); found != stored_.end()) {
            by_source_[source.id] = found->second.rule;
        }
    }
}

AccessRule AccessRules::rule_for(SourceId source, const std::string& url) const {
    const auto own = by_source_.find(source);
    const AccessRule rule = own == by_source_.end() ? AccessRule() : own->second;
    const Source* covering = scope_ ? scope_->source_of(url) : nullptr;
    return covering != nullptr || source == 0 ? rule.with(config_.settings_of(covering).access)
                                              : rule;
}

void AccessRules::enforce(const Source& source) {
    const StoredRule now{rule_in_force(source, stored_), context_};
    if (std::exchange(stored_[source.name.text], now) == now) {
        return;
    }
    const SourceId id = log_.id_of(source.name);
    by_source_[id] = now.rule;
    RightsLog(log_.ledger()).save(source.name.text, now);
    for (const PageId page_id : log_.pages_of(id)) {
        const Page before = log_.ledger().find(page_id);
        Page page = before;
        apply_rule(page, rule_for(id, page.url));
        if (page != before) {
            log_.ledger().save(page);
        }
    }
}

void add_remembered_rules(Config& config, Ledger& ledger) {
    const StringMap<StoredRule> stored = RightsLog(ledger).rules();
    for (Source& source : config.sources) {
        source.settings.access = rule_in_force(source, stored);
    }
}

}  // namespace ds
