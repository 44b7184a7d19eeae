#include "cli/erase/purging.hpp"

#include <thread>

#include "base/log.hpp"
#include "config/load.hpp"
#include "crawl/remembered.hpp"
#include "ingest/purge.hpp"

namespace ds {
namespace {

void purge_mirrors(const Context& context, const Store& store, Ledger& ledger) {
    std::vector<Path> files = remembered_configs(store, {});
    files.push_back(context.config_file);
    for (const Path& file : files) {
        try {
            purge_mirror(ledger, Erasures::of(store), store,
                         load_config(file, context.overrides, read_file, store.domain));
        } catch (const UnknownDomain&) {
            continue;
        } catch (const Error& error) {
            warn("if there is a mirror, it still has the text: {}", error.what());
        }
    }
}

// The indexes keep their settings, whatever the configuration says by now.
bool try_to_purge(const Store& store, Ledger& ledger) {
    return try_visit(store, [&] {
        const Config plain;
        IndexFeed feed(ledger, store, plain, IndexFeed::Start::as_it_is);
        purge_erased(ledger, feed, store, plain);
    });
}

void name_abandoned_index(const Store& store) {
    const std::string own = IndexAddress::of_folder(store.index()).name();
    if (std::filesystem::exists(store.index()) &&
        std::ranges::count(written_indexes(store, {}), own, &IndexAddress::name) == 0) {
        warn("{} is no longer kept up to date, and may still hold the text; remove it", own);
    }
}

}  // namespace

void see_to_purge(const Context& context, const Store& store) {
    constexpr std::chrono::milliseconds pause(50);
    constexpr int quiet_pauses = 60;

    Ledger ledger(store.ledger(), Ledger::Access::write);
    purge_mirrors(context, store, ledger);
    name_abandoned_index(store);

    // A ds-index that holds the writer lock notices the list, and does the work itself.
    for (int pauses = 0; !Erasures::of(store).unpurged().empty() && !try_to_purge(store, ledger);
         ++pauses) {
        if (pauses == quiet_pauses) {
            warn(
                "searches no longer show the documents; waiting for the program that writes to {} "
                "to remove their text",
                store.folder().string());
        }
        std::this_thread::sleep_for(pause);
    }
}

}  // namespace ds
