#include "run/index_feed.hpp"

#include "base/compress.hpp"
#include "base/log.hpp"
#include "index/snapshot.hpp"
#include "record/document.hpp"
#include "search/searcher.hpp"

namespace ds {
namespace {

constexpr size_t chunk_bytes = size_t{512} << 10;
constexpr size_t backlog_chunks = 32;

// Without a configuration file the index keeps the settings that it has.
IndexSettings settings_for(const Config& config, const std::optional<Manifest>& old) {
    IndexSettings settings = old && config.file.empty() ? old->settings : IndexSettings();
    settings.analyser = analyser_version;
    settings.stemming = config.stemming.value_or(settings.stemming);
    for (const auto& [name, section] : config.sections) {
        settings.sections[name] = {static_cast<uint32_t>(section.number),
                                   static_cast<uint32_t>(section.stored_bytes)};
    }
    return settings;
}

// So it does with its synonyms.
std::vector<SynonymList> synonyms_for(const Config& config, const std::optional<Manifest>& old) {
    if (old && config.file.empty() && config.synonym_files.empty()) {
        return old->synonyms;
    }
    // A copy of the index tells no paths.
    std::vector<SynonymList> lists = read_synonyms(config.synonym_files);
    for (SynonymList& list : lists) {
        list.name = Path(list.name).filename();
    }
    return lists;
}

std::optional<Manifest> existing_manifest(const Path& folder, IndexFeed::Start start) {
    if (!std::filesystem::exists(manifest_path(folder))) {
        return std::nullopt;
    }
    try {
        if (CheckedFile::version_of(manifest_path(folder)) < index_format) {
            return std::nullopt;
        }
        return read_manifest(folder);
    } catch (const Error&) {
        if (start == IndexFeed::Start::as_it_is) {
            throw;
        }
        return std::nullopt;
    }
}

Manifest starting_point(Ledger& ledger, const Path& folder, const Config& config,
                        IndexFeed::Start start, const std::optional<Manifest>& old) {
    Manifest fresh{.ledger_id = ledger.id(),
                   .settings = settings_for(config, old),
                   .synonyms = synonyms_for(config, old)};
    if (!old || start == IndexFeed::Start::afresh) {
        return fresh;
    }
    if (old->ledger_id != ledger.id()) {
        fail(
            "{} was built from another ledger; \"ds-index --rebuild\" replaces it with what this "
            "one holds",
            folder.string());
    }
    if (old->watermark > ledger.last_change()) {
        warn("{} is ahead of its ledger, which may be from a backup; rebuilding it",
             folder.string());
        return fresh;
    }
    if (old->settings != fresh.settings || old->watermark < ledger.pruned_through()) {
        note("rebuilding {}", folder.string());
        return fresh;
    }
    fresh.watermark = old->watermark;
    fresh.segments = old->segments;
    return fresh;
}

}  // namespace

IndexFeed::IndexFeed(Ledger& ledger, const Store& store, const Config& config, Start start)
    : ledger_(ledger), worker_(backlog_chunks) {
    const std::optional<Manifest> old = existing_manifest(store.index(), start);
    const Manifest manifest = starting_point(ledger, store.index(), config, start, old);
    fed_ = manifest.watermark;
    if (old && fed_ > 0 && manifest.synonyms == old->synonyms) {
        published_ = fed_;
    }
    writer_ = std::make_unique<IndexWriter>(store.index(), manifest, config.index_memory);
}

bool IndexFeed::feed_chunk() {
    auto changes = std::make_shared<std::vector<Change>>(ledger_.changes_after(fed_, chunk_bytes));
    if (changes->empty()) {
        return false;
    }
    fed_ = changes->back().number;
    worker_.submit([this, changes] {
        for (Change& change : *changes) {
            writer_->apply(std::move(change.url), std::move(change.blob),
                           {change.source, change.modified});
        }
    });
    return true;
}

void IndexFeed::catch_up() {
    while (worker_.has_room() && feed_chunk()) {
    }
}

void IndexFeed::publish() {
    while (feed_chunk()) {
    }
    fed_ = std::max(fed_, ledger_.pruned_through());
    if (is_published()) {
        return;
    }
    // The index must never be ahead of what the ledger would hold after a power cut.
    worker_.submit([this] { writer_->prepare(); });
    ledger_.sync();
    worker_.wait();
    writer_->commit(fed_);
    published_ = fed_;
    ledger_.prune(fed_);
}

void check_store(Ledger& ledger, const Store& store) {
    ledger.check();
    std::string buffer;
    for (auto changes = ledger.changes_after(0, chunk_bytes); !changes.empty();
         changes = ledger.changes_after(changes.back().number, chunk_bytes)) {
        for (const Change& change : changes) {
            try {
                if (!change.blob.empty()) {
                    unpack_document(from_blob(change.blob, buffer));
                }
            } catch (const Damaged&) {
                fail("{} holds a damaged copy of {}; delete that document and index it again",
                     store.ledger().string(), change.url);
            }
        }
    }
    if (!std::filesystem::exists(manifest_path(store.index()))) {
        return warn("there is no index yet; the next ds-index builds it");
    }

    const Snapshot snapshot(store.index());
    for (const LiveSegment& live : snapshot.segments()) {
        live.segment().file().verify_all();
    }
    const Manifest& manifest = snapshot.manifest();
    if (manifest.ledger_id == ledger.id() && manifest.watermark < ledger.last_change()) {
        return warn("the index is behind the ledger; the next ds-index brings it up to date");
    }
    if (manifest.ledger_id != ledger.id() || snapshot.doc_count() != ledger.shown_documents()) {
        throw Damaged(fmt::format("{} does not match its ledger", store.index().string()));
    }
    if (wants_summary()) {
        warn("{} in {}; all is well", counted(snapshot.doc_count(), "document"),
             counted(snapshot.segments().size(), "segment"));
    }
}

}  // namespace ds
