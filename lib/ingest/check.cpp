#include "ingest/check.hpp"

#include "base/log.hpp"
#include "ingest/damage.hpp"
#include "ingest/index_feed.hpp"

namespace ds {
namespace {

void require_documents(Ledger& ledger, const Store& store, const Config& config) {
    for (const IndexAddress& address : written_indexes(store, config)) {
        try {
            const auto manifest = open_sink(address, store, 0)->manifest();
            if (!manifest || manifest->ledger_id == ledger.id() || manifest->watermark == 0) {
                continue;
            }
        } catch (const Damaged&) {
            if (ledger.last_change() != 0) {
                continue;
            }
        }
        fail(
            "{} has no documents, and {} was built from another ledger, so a rebuild would empty "
            "what may be "
            "the only copy; restore the ledger, or give --force",
            store.ledger().string(), address.name());
    }
}

}  // namespace

void rebuild_store(Ledger& ledger, const Store& store, const Config& config, bool force) {
    if (!force && ledger.shown_documents() == 0) {
        require_documents(ledger, store, config);
    }
    const std::vector<Page> damaged = read_documents(ledger, store).damaged;
    mark_damaged(ledger, damaged, true);
    IndexFeed(ledger, store, config, IndexFeed::Start::afresh).publish().require_current();
    if (!damaged.empty()) {
        throw Error(describe_damage(damaged.size()), Exit::incomplete);
    }
}

void check_store(Ledger& ledger, const Store& store, const Config& config) {
    ledger.check();
    const auto [counts, damaged] = read_documents(ledger, store);
    if (!damaged.empty() && !is_writable(store.folder())) {
        fail(
            "the ledger's copy of {} is damaged; run the check again with write permission on the "
            "store, so that the next run can repair the damage",
            counted(damaged.size(), "URL"));
    }
    if (!damaged.empty()) {
        mark_damaged(ledger, damaged, false);
        fail("{}", describe_damage(damaged.size()));
    }

    const std::vector<IndexAddress> addresses = written_indexes(store, config);
    Share share{0, static_cast<uint32_t>(addresses.size())};
    for (; share.number < share.count; ++share.number) {
        const IndexAddress& address = addresses[share.number];
        const auto sink = open_sink(address, store, 0);
        const std::optional<Manifest> manifest = sink->manifest();
        if (!manifest) {
            throw Damaged(fmt::format("there is no index in {}", address.name()));
        }
        const uint64_t documents = sink->verify();
        uint64_t expected = 0;
        for (uint32_t seed = 0; seed < seed_count; ++seed) {
            expected += share.has(static_cast<Seed>(seed)) ? counts.at(seed) : 0;
        }

        if (manifest->ledger_id == ledger.id() && manifest->watermark < ledger.last_change()) {
            warn("{} is behind the ledger; the next ds-index brings it up to date", address.name());
        } else if (manifest->ledger_id != ledger.id() || documents != expected) {
            throw Damaged(fmt::format("{} does not match its ledger", address.name()));
        } else if (wants_summary()) {
            warn("{} in {}; no damage found", counted(documents, "document"), address.name());
        }
    }
}

}  // namespace ds
