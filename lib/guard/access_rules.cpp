#include "guard/access_rules.hpp"

#include "base/hash.hpp"
#include "ledger/page_rights.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

AccessRule rule_in_force(const Source& source, const Config& config,
                         const StringMap<StoredRule>& stored) {
    const uint64_t own_origin = hash64(config.file.native());
    AccessRule rule = source.settings.access;
    if (rule.is_stated) {
        rule.origin = rule.origin == 0 ? own_origin : rule.origin;
        return rule;
    }
    const auto earlier = stored.find(source.name.text);
    return earlier != stored.end() && earlier->second.rule.origin != own_origin
               ? earlier->second.rule
               : rule;
}

}  // namespace

AccessRules::AccessRules(RunLog& log, const Config& config) : log_(log), config_(config) {
    std::string stated;
    for (const Source& source : config.sources) {
        const AccessRule& rule = source.settings.access;
        stated += rule.is_stated ? source.name.text + rule.text() : "";
    }
    if (!stated.empty() || config.settings.access.is_stated) {
        context_ = hash64(stated) | 1;
        const Scope& scope = scope_.emplace(config);
        for (const Source& source : config.sources) {
            if (source.kind == SourceKind::server && source.settings.access.restricts() &&
                scope.source_of(source.prefix) != &source) {
                shadowed_.emplace_back(source.prefix, source.settings.access);
            }
        }
    }
    reload();
}

void AccessRules::reload() {
    stored_ = RightsLog(log_.ledger()).rules();
    by_source_.clear();
    of_other_sources_.clear();
    for (const SourceEntry& source :
         stored_.empty() ? std::vector<SourceEntry>() : log_.sources()) {
        const auto found = stored_.find(source.name.text);
        if (found == stored_.end()) {
            continue;
        }
        by_source_[source.id] = found->second.rule;
        if (found->second.rule.restricts() && !config_.source_places.contains(source.name.text) &&
            scheme_of(source.name.subject) != Scheme::other) {
            of_other_sources_.emplace_back(cut(source.name.subject, '*').first, found->second.rule);
        }
    }
}

AccessRule AccessRules::rule_for(SourceId source, const std::string& url) const {
    const auto own = by_source_.find(source);
    AccessRule rule = own == by_source_.end() ? AccessRule() : own->second;
    if (const Source* covering = scope_ ? scope_->source_of(url) : nullptr;
        covering != nullptr || source == 0) {
        rule = rule.with(config_.settings_of(covering).access);
    }
    const auto add = [&](const PrefixRules& rules) {
        for (const auto& [prefix, other] : rules) {
            rule = url.starts_with(prefix) ? rule.with(other) : rule;
        }
    };
    add(shadowed_);
    if (!rule.is_stated) {
        add(of_other_sources_);
    }
    return rule;
}

// A feed names only the files whose text has changed, so the rights of its files are read here.
void AccessRules::enforce(const Source& source) {
    const StoredRule now{rule_in_force(source, config_, stored_), context_};
    const bool is_new = std::exchange(stored_[source.name.text], now) != now;
    const bool may_have_files = source.kind == SourceKind::bridge && context_ != 0;
    if (!is_new && !may_have_files) {
        return;
    }
    const SourceId id = log_.id_of(source.name);
    by_source_[id] = now.rule;
    RightsLog(log_.ledger()).save(source.name.text, now);
    FileRights reader;
    for (const PageId page_id : log_.pages_of(id)) {
        const Page before = log_.ledger().find(page_id);
        Page page = before;
        apply_rule(page, rule_for(id, page.url));
        if (page.file_rights && (may_have_files || !before.file_rights)) {
            page.file_rights = rights_on_disk(page, reader).value_or(*page.file_rights);
        }
        if (page != before) {
            log_.ledger().save(page);
        }
    }
}

std::optional<Rights> rights_on_disk(const Page& page, FileRights& reader) {
    const auto url = parse_url(without_part(page.url));
    const auto path = url ? file_path(*url) : std::nullopt;
    if (!path) {
        return std::nullopt;
    }
    auto way = reader.way_to(*path);
    way = way ? reader.through(std::move(*way)) : std::nullopt;
    if (way) {
        return Rights(way->gates);
    }
    return errno == EACCES ? std::optional(Rights::nobody()) : std::nullopt;
}

void add_remembered_rules(Config& config, Ledger& ledger) {
    const StringMap<StoredRule> stored = RightsLog(ledger).rules();
    for (Source& source : config.sources) {
        source.settings.access = rule_in_force(source, config, stored);
    }
}

}  // namespace ds
