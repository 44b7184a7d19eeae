#include "cli/run/run_plan.hpp"

#include "base/log.hpp"
#include "config/load.hpp"
#include "crawl/remembered.hpp"
#include "filter/robot_rules.hpp"
#include "ledger/ledger.hpp"

namespace ds {
namespace {

// Returns the domains that the user named. If there are none, returns the configuration's domains,
// or else the domains that the store remembers.
std::vector<std::string> domains_for(const Context& context, const CrawlOptions& options) {
    if (!context.domains.empty()) {
        return context.domains;
    }
    const std::string stock = Store().domain;
    const Config config = load_config(context.config_file, context.overrides, read_file);
    const bool one_only = !context.arguments.empty() || options.start || options.finish;
    std::vector<std::string> names = config.domains;
    if (one_only || !config.sources.empty() || config.indexer) {
        std::erase_if(names, [&](const std::string& name) { return one_only || name == stock; });
        names.insert(names.begin(), stock);
    } else if (context.config_file.empty() && names.empty() && !options.clear) {
        names = stored_domains(context.store.root);
        std::erase_if(names, [&](const std::string& name) {
            return !remembers_runs({context.store.root, name});
        });
    }
    return names.empty() ? std::vector{stock} : names;
}

std::vector<std::string> shares_of(const std::vector<std::string>& domains,
                                   const std::string& shard) {
    if (shard.empty()) {
        return domains;
    }
    std::vector<std::string> shares;
    for (const std::string& domain : domains) {
        const std::string share = Store{{}, domain}.share(shard_from(shard)).domain;
        if (std::ranges::count(shares, share) == 0) {
            shares.push_back(share);
        }
    }
    return shares;
}

void require_one_division(const Store& store) {
    const auto count_of = [](const Store& one) {
        return parse_shard(one.worker()).value_or(Shard()).count;
    };
    for (const std::string& domain : stored_domains(store.root)) {
        const Store other{store.root, domain};
        if (other.whole_domain() == store.whole_domain() && count_of(other) != count_of(store) &&
            Ledger(other.ledger(), Ledger::Access::read).shown_documents() > 0) {
            fail(
                "{} was crawled with another --shard count, so documents would be found twice; to "
                "change the number of workers, restore a dump into a new store with \"ds-index "
                "--restore --shard\"",
                other.folder().string());
        }
    }
}

// Collects the warnings for the run's summary. A line that several domains share is reported only
// once.
void gather_warnings(Config& config, StringSet& warned) {
    const Robot robot(config, rules_loader(config));
    std::ranges::copy(robot.warnings(), std::back_inserter(config.warnings));
    std::erase_if(config.warnings,
                  [&](const std::string& one) { return !warned.insert(one).second; });
}

// A missing file is an error only if there is no other to run with.
bool is_gone(const Path& file, std::span<const Path> all) {
    return all.size() > 1 && !file.empty() && !std::filesystem::exists(file);
}

std::vector<Path> files_for(const Context& context, const CrawlOptions& options) {
    if (!context.config_file.empty() || options.start || options.clear) {
        return {context.config_file};
    }
    // If -o defines sources, only the last configuration is used. Otherwise each remembered
    // configuration would take those sources over from the one before.
    if (options.finish || (context.arguments.empty() &&
                           !load_config({}, context.overrides, read_file).sources.empty())) {
        return {last_config(context.store)};
    }
    return remembered_configs(context.store, context.arguments);
}

}  // namespace

std::vector<PlannedRun> plan_runs(const Context& context, const CrawlOptions& options) {
    std::vector<PlannedRun> plan;
    StringSet warned;
    const auto warn_once = [&](const std::string& warning) {
        if (warned.insert(warning).second) {
            warn("{}", warning);
        }
    };

    for (const std::string& domain : shares_of(domains_for(context, options), options.shard)) {
        Context own = context;
        own.store.domain = domain;
        if (!options.clear) {
            require_one_division(own.store);
        }
        const std::vector<Path> files = files_for(own, options);
        for (const Path& file : files) {
            PlannedRun run{own.store, file};
            if (is_gone(file, files)) {
                run.is_missing = true;
                plan.push_back(std::move(run));
                continue;
            }
            try {
                run.config = load_config(file, context.overrides, read_file, domain);
            } catch (const UnknownDomain&) {
                if (!context.domains.empty()) {
                    throw;
                }
                warn_once(
                    fmt::format("the domain {} is no longer in {}; \"ds-run -C --domain {}\" "
                                "removes its documents",
                                domain, file.string(), domain));
                continue;
            }
            gather_warnings(run.config, warned);
            if (run.config.is_idle && !options.clear) {
                note("{} is skipped, because worker 1 crawls all of it", domain);
            } else if (run.config.enable_indexing || options.clear) {
                plan.push_back(std::move(run));
            } else if (!context.domains.empty() || wants_summary()) {
                warn("{} is skipped, because it has \"EnableIndexing no\"", domain);
            }
        }
    }
    return plan;
}

}  // namespace ds
