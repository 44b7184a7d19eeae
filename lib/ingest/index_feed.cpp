#include "ingest/index_feed.hpp"

#include "base/log.hpp"
#include "base/pool.hpp"
#include "ingest/damage.hpp"
#include "ledger/link_text.hpp"
#include "search/engine.hpp"
#include "search/opensearch/sink.hpp"

namespace ds {
namespace {

constexpr size_t chunk_bytes = size_t{512} << 10;
constexpr size_t backlog_chunks = 32;
constexpr size_t most_backlog_bytes = size_t{12} << 20;
constexpr size_t least_index_memory = size_t{4} << 20;
constexpr Seconds pause_after_outage{30};

Manifest model_for(const Config& config, std::optional<Manifest> old) {
    Manifest model{.tuning = config.tuning};
    if (old && config.file.empty()) {
        model.tuning.merge(old->tuning);
        model.settings.stemming = old->settings.stemming;
        model.settings.sections = std::move(old->settings.sections);
        model.synonyms = std::move(old->synonyms);
    }
    model.settings.stemming = config.stemming.value_or(model.settings.stemming);
    for (const auto& [name, section] : config.sections) {
        model.settings.sections[name] = {static_cast<uint32_t>(section.number),
                                         static_cast<uint32_t>(section.stored_bytes)};
    }
    if (!config.synonym_files.empty()) {
        model.synonyms = read_synonyms(config.synonym_files);
        // Only the file's name is kept, so that a copy of the index reveals no paths.
        for (SynonymList& list : model.synonyms) {
            list.name = Path(list.name).filename();
        }
    }
    return model;
}

// Returns the result of `read`. In a rebuild, damaged data counts as absent instead of throwing.
template <class Read>
auto unless_damaged(IndexFeed::Start start, Read read) -> decltype(read()) {
    try {
        return read();
    } catch (const Damaged&) {
        if (start == IndexFeed::Start::as_it_is) {
            throw;
        }
        return {};
    }
}

void require_own(const Manifest& manifest, const Ledger& ledger, const IndexAddress& address) {
    if (manifest.ledger_id != ledger.id()) {
        fail(
            "{} was built from another ledger; \"ds-index --rebuild\" replaces the index with the "
            "documents of this ledger",
            address.name());
    }
}

void keep_list(const Store& store, const std::optional<IndexList>& old, IndexList list) {
    const std::vector own{IndexAddress::of_folder(store.index())};
    for (const IndexAddress& address : old ? old->addresses : own) {
        if (std::ranges::count(list.addresses, address.last_part(), &IndexAddress::last_part) ==
                0 &&
            (address.is_cluster() || std::filesystem::exists(address.folder()))) {
            warn("{} is no longer kept up to date, and can be removed", address.name());
        }
    }
    if (list.addresses.size() == 1 && list.addresses.front().name() == own.front().name()) {
        list.addresses.clear();
    }
    remember_indexes(store, list);
}

}  // namespace

std::unique_ptr<IndexSink> open_sink(const IndexAddress& address, const Store& store,
                                     size_t memory_budget) {
    return address.is_cluster() ? cluster_sink(address, std::string(store.worker()))
                                : folder_sink(address.folder(), memory_budget);
}

std::optional<Manifest> index_model(const Store& store) {
    auto list = remembered_indexes(store);
    return list ? std::move(list->model) : folder_sink(store.index(), 0)->manifest();
}

EmbedServer embed_server_for(const Store& store, const Config& config) {
    return config.tuning.embed.url.empty() && config.file.empty()
               ? index_model(store).value_or(Manifest()).tuning.embed
               : config.tuning.embed;
}

void require_own_indexes(const Ledger& ledger, const Store& store, const Config& config) {
    for (const IndexAddress& address : written_indexes(store, config)) {
        try {
            if (const auto manifest = open_sink(address, store, 0)->manifest()) {
                require_own(*manifest, ledger, address);
            }
        } catch (const Error& error) {
            if (error.exit() != Exit::incomplete) {
                throw;
            }
        }
    }
}

bool are_indexes_current(Ledger& ledger, const Store& store, const Config& config) {
    const auto is_current = [&](const IndexAddress& address) {
        const std::optional<Manifest> old =
            address.is_cluster() ? std::nullopt : folder_sink(address.folder(), 0)->manifest();
        if (!old || old->ledger_id != ledger.id() || old->watermark != ledger.last_change()) {
            return false;
        }
        IndexSettings wanted = model_for(config, old).settings;
        wanted.share = old->settings.share;
        return wanted == old->settings;
    };
    try {
        const std::vector<IndexAddress> addresses = written_indexes(store, config);
        const std::optional<IndexList> list = remembered_indexes(store);
        return addresses.size() == (list ? list->addresses.size() : 1) &&
               std::ranges::all_of(addresses, is_current) && !LinkText(ledger).is_behind() &&
               Erasures::of(store).unpurged().empty();
    } catch (const Error&) {
        // Opening the index reports the error.
        return false;
    }
}

IndexFeed::IndexFeed(Ledger& ledger, const Store& store, const Config& config, Start start,
                     std::optional<Manifest> model)
    : ledger_(ledger), store_(store), start_(start), last_seen_(ledger.last_change()) {
    set_worker_count(config.workers);
    const std::vector<IndexAddress> addresses = written_indexes(store, config);
    memory_budget_ = std::max(config.index_memory / addresses.size(),
                              std::min(config.index_memory, least_index_memory));
    model_ = model_for(config, model ? std::move(model)
                                     : unless_damaged(start, [&] { return index_model(store); }));
    for (const IndexAddress& address : addresses) {
        targets_.push_back(
            {address,
             {static_cast<uint32_t>(targets_.size()), static_cast<uint32_t>(addresses.size())}});
    }
    for (Target& target : targets_) {
        attempt(target, [&](Target& one) { open(one); });
    }
    keep_list(store, unless_damaged(start, [&] { return remembered_indexes(store); }),
              {addresses, model_});
    remember_embed_key(store, config);
}

void IndexFeed::attempt(Target& target, const std::function<void(Target&)>& step) {
    try {
        step(target);
    } catch (const Error& error) {
        if (error.exit() != Exit::incomplete || !target.address.is_cluster()) {
            throw;
        }
        target.worker.reset();
        target.outage = error.what();
        target.outage_time = Clock::now();
    }
}

void IndexFeed::each_target(const std::function<void(Target&)>& step) {
    for (Target& target : targets_) {
        if (target.worker) {
            attempt(target, step);
        }
    }
}

void IndexFeed::open(Target& target) {
    target.sink = open_sink(target.address, store_, memory_budget_);
    const auto old = unless_damaged(start_, [&] { return target.sink->manifest(); });
    Manifest manifest = starting_point(target, old);
    target.fed = manifest.watermark;
    target.published.reset();
    if (old && target.fed > 0 && manifest.synonyms == old->synonyms &&
        manifest.tuning == old->tuning) {
        target.published = target.fed;
    }
    target.sink->start(std::move(manifest));
    target.backlog_bytes = std::make_unique<std::atomic<size_t>>(0);
    target.worker = std::make_unique<Worker>(std::max<size_t>(backlog_chunks / targets_.size(), 2));
}

Manifest IndexFeed::starting_point(const Target& target, const std::optional<Manifest>& old) {
    Manifest fresh = model_;
    fresh.ledger_id = ledger_.id();
    fresh.settings.share = target.share;
    if (!old || start_ == Start::afresh) {
        return fresh;
    }
    const std::string name = target.address.name();
    require_own(*old, ledger_, target.address);
    if (old->watermark > ledger_.last_change()) {
        warn("{} is ahead of its ledger, which may be from a backup; rebuilding it", name);
        return fresh;
    }
    if (old->settings != fresh.settings || old->watermark < ledger_.pruned_through()) {
        note("rebuilding {}", name);
        return fresh;
    }
    fresh.watermark = old->watermark;
    fresh.segments = old->segments;
    return fresh;
}

// The removals reach the indexes later, as ordinary changes.
void IndexFeed::drop_damaged_documents() {
    const std::vector<Page> damaged = read_documents(ledger_, store_).damaged;
    mark_damaged(ledger_, damaged, true);
    damaged_ += damaged.size();
}

bool IndexFeed::feed_chunk(Target& target) {
    if (*target.backlog_bytes >= most_backlog_bytes) {
        target.worker->wait();
    }
    auto changes =
        std::make_shared<std::vector<Change>>(ledger_.changes_after(target.fed, chunk_bytes));
    if (changes->empty()) {
        return false;
    }
    if (std::ranges::any_of(*changes, &Change::damaged)) {
        drop_damaged_documents();
    }
    // A cluster keeps what it is sent, so the changes must be durable in the ledger first.
    if (target.address.is_cluster()) {
        ledger_.sync();
    }
    target.fed = changes->back().number;
    last_seen_ = std::max(last_seen_, target.fed);
    size_t bytes = 0;
    for (const Change& change : *changes) {
        bytes += change.blob.size() + change.vectors.size();
    }
    *target.backlog_bytes += bytes;
    target.worker->submit([&target, changes, bytes] {
        for (Change& change : *changes) {
            if (!change.damaged && target.share.has(change.url)) {
                target.sink->apply(change.number, std::move(change.url), std::move(change.blob),
                                   {change.source, change.modified, std::move(change.relatedness),
                                    change.rights.text(), change.has_file_rights, change.vectors});
            }
        }
        *target.backlog_bytes -= bytes;
    });
    return true;
}

// While links arrive, the documents wait for publish(). Most of them would otherwise be indexed
// twice: at once, and again with the text of the links to them.
void IndexFeed::catch_up() {
    if (LinkText(ledger_).is_behind()) {
        return;
    }
    each_target([&](Target& target) {
        while (target.worker->has_room() && *target.backlog_bytes < most_backlog_bytes &&
               feed_chunk(target)) {
        }
    });
}

IndexFeed& IndexFeed::publish() {
    LinkText(ledger_).settle(last_seen_);
    for (Target& target : targets_) {
        if (!target.worker && Clock::now() - target.outage_time > pause_after_outage) {
            attempt(target, [&](Target& one) { open(one); });
        }
    }
    for (bool more = true; std::exchange(more, false);) {
        each_target([&](Target& target) { more = feed_chunk(target) || more; });
    }
    each_target([&](Target& target) {
        target.fed = std::max(target.fed, ledger_.pruned_through());
        if (target.published != target.fed) {
            target.worker->submit([&target] { target.sink->prepare(); });
        }
    });
    if (is_published()) {
        return *this;
    }

    // An index must never be ahead of what the ledger would hold after a power cut.
    ledger_.sync();
    // Closing the ledger would checkpoint anyway, and this thread is idle while the indexes are
    // written.
    ledger_.checkpoint();
    each_target([](Target& target) { target.worker->wait(); });
    each_target([](Target& target) {
        if (target.published != target.fed) {
            target.sink->commit(target.fed);
            target.published = target.fed;
        }
    });
    if (std::ranges::all_of(targets_, [](const Target& one) { return one.worker != nullptr; })) {
        ledger_.prune(std::ranges::min_element(targets_, {}, &Target::fed)->fed);
    }
    return *this;
}

void IndexFeed::compact() {
    each_target([](Target& target) {
        target.worker->wait();
        target.sink->compact();
    });
}

bool IndexFeed::is_published() const {
    return !LinkText(ledger_).is_behind() &&
           std::ranges::all_of(targets_, [](const Target& target) {
               return !target.worker || target.published == target.fed;
           });
}

void IndexFeed::require_current() const {
    if (damaged_ > 0) {
        throw Error(describe_damage(damaged_), Exit::incomplete);
    }
    for (const Target& target : targets_) {
        if (!target.worker) {
            throw Error(
                target.outage +
                    "; the ledger has everything, and the next run brings the index up to date",
                Exit::incomplete);
        }
    }
}

}  // namespace ds
