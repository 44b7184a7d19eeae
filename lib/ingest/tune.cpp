#include "ingest/tune.hpp"

#include "base/log.hpp"
#include "ingest/index_feed.hpp"
#include "ledger/run_log.hpp"
#include "url/wildcard.hpp"

namespace ds {

std::vector<std::string> tuning_warnings(Ledger& ledger, const Tuning& tuning) {
    std::vector<std::string> warnings;
    // A worker knows only its own pages.
    if (!ledger.store().worker().empty()) {
        return warnings;
    }
    for (const Pin& pin : tuning.pins) {
        if (!ledger.find(pin.url).is_indexed()) {
            warnings.push_back(describe_gone(pin));
        }
    }

    std::vector<Boost> unused = tuning.boosts;
    if (!unused.empty()) {
        RunLog(ledger).each_known_url([&](std::string_view url) {
            std::erase_if(
                unused, [&](const Boost& boost) { return matches_wildcard(boost.wildcard, url); });
            return !unused.empty();
        });
    }
    for (const Boost& boost : unused) {
        warnings.push_back(
            fmt::format("\"Boost {:g} {}\" matches no document; the pattern must match a whole URL "
                        "or path, and * stands for any text",
                        boost.factor, boost.wildcard));
    }
    return warnings;
}

void tune_indexes(const Store& store, const Config& config) {
    Ledger ledger(store.ledger(), Ledger::Access::write);
    const Fd lock = lock_store(store, Role::writer);
    IndexFeed(ledger, store, config, IndexFeed::Start::as_it_is).publish().require_current();

    // A new list of indexes makes a server read a cluster's settings again at once.
    if (const std::optional<IndexList> list = remembered_indexes(store)) {
        remember_indexes(store, *list);
    }
    for (const std::string& warning : tuning_warnings(ledger, config.tuning)) {
        warn("{}", warning);
    }
}

}  // namespace ds
