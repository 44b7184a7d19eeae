#include "run/check.hpp"

#include "base/compress.hpp"
#include "base/log.hpp"
#include "run/index_feed.hpp"

namespace ds {
namespace {

// Gives the number of documents with each seed.
std::array<uint64_t, seed_count> check_documents(Ledger& ledger, const Store& store) {
    constexpr size_t bytes_at_once = size_t{512} << 10;
    std::array<uint64_t, seed_count> counts{};
    std::string buffer;
    for (auto changes = ledger.changes_after(0, bytes_at_once); !changes.empty();
         changes = ledger.changes_after(changes.back().number, bytes_at_once)) {
        for (const Change& change : changes) {
            try {
                if (!change.blob.empty()) {
                    unpack_document(from_blob(change.blob, buffer));
                    ++counts.at(seed_of(change.url));
                }
            } catch (const Damaged&) {
                fail("{} holds a damaged copy of {}; delete that document and index it again",
                     store.ledger().string(), change.url);
            }
        }
    }
    return counts;
}

}  // namespace

void check_store(Ledger& ledger, const Store& store, const Config& config) {
    ledger.check();
    const auto counts = check_documents(ledger, store);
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
            warn("{} in {}; all is well", counted(documents, "document"), address.name());
        }
    }
}

}  // namespace ds
