#include "ingest/check.hpp"

#include "base/compress.hpp"
#include "base/log.hpp"
#include "ingest/index_feed.hpp"

namespace ds {
namespace {

constexpr size_t most_named = 10;

struct Findings {
    std::array<uint64_t, seed_count> shown{};  // the number of documents with each seed
    std::vector<Page> damaged;
};

Findings read_documents(Ledger& ledger, const Store& store) {
    Findings findings;
    ledger.each_page([&](const Page& page) {
        findings.shown.at(seed_of(page.url)) += page.is_shown() ? 1 : 0;
        if (!ledger.is_intact(page)) {
            findings.damaged.push_back(page);
            if (findings.damaged.size() <= most_named) {
                log_error(fmt::format("{} holds a damaged copy of {}", store.ledger().string(),
                                      page.url));
            }
        }
    });
    return findings;
}

// Whatever comes for the page next is taken for news, and replaces what is stored.
void mark_damaged(Ledger& ledger, std::vector<Page> pages, bool drop) {
    constexpr uint64_t no_true_hash = 2;
    ledger.begin();
    for (Page& page : pages) {
        page.recipe = 0;
        page.etag.clear();
        page.hash = page.has_document() ? no_true_hash : 0;
        page.links_hash = 0;
        Update update{
            drop ? without_document(page, because(code::damaged, "its stored copy was damaged"))
                 : page,
            {},
            to_blob("")};
        ledger.apply(update);
    }
    ledger.commit();
}

std::string describe_damage(size_t pages) {
    return fmt::format(
        "the ledger's copy of {} is damaged; the next run fetches what it has crawled "
        "again, and other documents must be given to ds-index again",
        counted(pages, "URL"));
}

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
            "the ledger's copy of {} is damaged; check again with the right to write the store, so "
            "that "
            "the next run mends it",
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
            warn("{} in {}; all is well", counted(documents, "document"), address.name());
        }
    }
}

}  // namespace ds
