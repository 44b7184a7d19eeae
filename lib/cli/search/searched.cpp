#include "cli/search/searched.hpp"

#include "base/log.hpp"
#include "config/load.hpp"

namespace ds {
namespace {

std::vector<std::string> domains_in(const Path& root, const Config& config,
                                    std::span<const std::string> names) {
    std::vector<std::string> stored = stored_domains(root);
    if (names.empty() && !stored.empty()) {
        return stored;
    }
    // A machine that only searches may have a configuration and no store.
    std::vector<std::string> chosen = names.empty() ? config.domains : std::vector<std::string>();
    if (names.empty() && SearchedStore{{root}}.has_index()) {
        return {Store().domain};
    }
    if (names.empty() && (chosen.empty() || !config.sources.empty())) {
        std::erase(chosen, Store().domain);
        chosen.insert(chosen.begin(), Store().domain);
    }
    for (const std::string& name : names) {
        const size_t before = chosen.size();
        std::ranges::copy_if(stored, std::back_inserter(chosen), [&](const std::string& domain) {
            return domain == name || Store{root, domain}.whole_domain() == name;
        });
        if (chosen.size() == before) {
            chosen.push_back(name);
        }
    }
    return chosen;
}

std::vector<IndexAddress> configured_for(const Context& context, const Config& config,
                                         const std::string& domain) {
    try {
        return domain == context.store.domain
                   ? config.indexes
                   : load_config(context.config_file, context.overrides, read_file, domain).indexes;
    } catch (const UnknownDomain&) {
        return {};
    }
}

}  // namespace

std::vector<SearchedStore> searched_stores(const Context& context, const Config& config,
                                           std::span<const std::string> names) {
    std::vector<SearchedStore> stores;
    for (const Path& root : context.roots) {
        for (const std::string& domain : domains_in(root, config, names)) {
            stores.push_back({{root, domain}, configured_for(context, config, domain)});
        }
    }
    // A domain may have no index yet, early in its first run. The other domains are still searched.
    if (names.empty() && stores.size() > 1 && context.roots.size() == 1 &&
        std::ranges::any_of(stores, &SearchedStore::has_index)) {
        std::erase_if(stores, [](const SearchedStore& one) {
            if (!one.has_index()) {
                log_error(fmt::format("the domain {} has no index, so the results are partial",
                                      one.store.domain));
            }
            return !one.has_index();
        });
    }
    return stores;
}

}  // namespace ds
