#include "ledger/ledger.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include "base/compress.hpp"
#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/log.hpp"
#include "base/store.hpp"
#include "ledger/document_row.hpp"
#include "ledger/link_text.hpp"
#include "ledger/migration.hpp"
#include "ledger/page_columns.hpp"
#include "ledger/rights_log.hpp"
#include "ledger/schema.hpp"
#include "ledger/vector_log.hpp"
#include "record/document.hpp"

namespace ds {
namespace {

// Creates the ledger atomically, and only once, even if several stages start together.
void create(const Path& file) {
    make_folders(file.parent_path());
    const Fd folder = open_file(file.parent_path(), O_RDONLY);
    if (flock(folder.get(), LOCK_EX) != 0) {
        fail_errno("cannot lock {}", file.parent_path().string());
    }
    if (std::filesystem::exists(file)) {
        return;
    }
    const Path draft = file.string() + std::string(NewFile::temporary_suffix);
    for (const Path& stale : {draft, Path(file.string() + "-wal"), Path(file.string() + "-shm")}) {
        std::filesystem::remove(stale);
    }
    Database(draft).script(ledger_schema(random_id()));
    sync_path(draft);
    std::filesystem::rename(draft, file);
    sync_path(file.parent_path());
}

const Path& existing(const Path& file, Ledger::Access access) {
    if (std::filesystem::exists(file)) {
        return file;
    }
    if (access != Ledger::Access::replace) {
        require_no_lost_ledger({file.parent_path().parent_path(), file.parent_path().filename()});
    }
    if (access == Ledger::Access::read || access == Ledger::Access::write) {
        const auto others = stored_domains(file.parent_path().parent_path());
        fail("there is no ledger at {}; {}", file.string(),
             others.empty() ? "index something first, or name the store with -d"
                            : "--domain names one of " + join(others, ", "));
    }
    create(file);
    return file;
}

// Whether the blob matches the document hash in the page.
bool fits_page(std::string_view blob, const Page& page) {
    std::string buffer;
    try {
        const uint64_t hash = hash64(from_blob(blob, buffer));
        return page.bytes_hash != 0 ? hash == page.bytes_hash
                                    : document_hash({.digest = page.digest, .reason = page.reason},
                                                    hash) == page.hash;
    } catch (const Damaged&) {
        return false;
    }
}

uint64_t labels_of(const Page& page) {
    const auto seconds = static_cast<uint64_t>(page.modified ? to_unix(*page.modified) + 1 : 0);
    const uint64_t rights =
        page.has_rights() ? hash64(page.rights().text()) + (page.file_rights ? 1 : 0) : 0;
    return seconds ^ static_cast<uint64_t>(page.source) << 40 ^
           uint64_t { page.is_hidden() } << 63 ^ rights;
}

// The row has a checksum and the page has none, so a page that has lost its rights is closed.
void add_page_facts(Change& change, uint8_t shown, const Page& page) {
    const auto role = static_cast<CopyRole>(shown % DocumentRow::with_rights - 1);
    change.relatedness = {role, role == CopyRole::alone ? 0 : page.hash};
    if (shown >= DocumentRow::with_rights) {
        change.rights = page.labels == labels_of(page) ? page.rights() : Rights::nobody();
        change.has_file_rights = page.file_rights.has_value();
    }
}

}  // namespace

void require_no_lost_ledger(const Store& store) {
    const Path file = store.ledger();
    std::error_code missing;
    const bool has_own = !std::filesystem::is_empty(store.index(), missing) && !missing;
    // Another stage may have made the ledger, and then the index, a moment ago.
    if ((has_own || std::filesystem::exists(store.index_list())) &&
        !std::filesystem::exists(file)) {
        fail(
            "{} is missing, and its index, which can still be searched, does not fit another "
            "ledger; put the ledger back, "
            "restore a dump with \"ds-index --restore --rebuild\", or remove {} to start afresh",
            file.string(), store.folder().string());
    }
}

Ledger::Ledger(const Path& file, Access access) : file_(file), database_(existing(file, access)) {
    if (database_.value<int64_t>("PRAGMA application_id") != ledger_application_id) {
        fail("{} is not a ledger of ds", file.string());
    }
    database_.script(
        "PRAGMA synchronous = NORMAL; PRAGMA cache_size = -16384; PRAGMA secure_delete = ON;"
        "PRAGMA wal_autocheckpoint = 2048; PRAGMA journal_size_limit = 67108864");
    open_format(access);
    id_ = database_.value<uint64_t>("SELECT id FROM ledger");
}

void Ledger::open_format(Access access) {
    database_.run("BEGIN");
    const auto format = database_.value<int64_t>("PRAGMA user_version");
    if (format > ledger_format) {
        fail<OtherVersion>("{} has format {}, and this ds reads formats up to {}; use a newer ds",
                           file_.string(), format, ledger_format);
    }
    outdated_ = format < ledger_format;
    if (!outdated_) {
        database_.run("COMMIT");
    } else if (access == Access::read) {
        show_as_present(database_, format);
    } else {
        upgrade();
    }
}

void Ledger::upgrade() {
    database_.run("ROLLBACK");
    outdated_ = false;
    if (migrate(database_) && wants_summary()) {
        warn("{} now has format {}, which earlier releases of ds cannot read", file_.string(),
             ledger_format);
    }
}

void Ledger::begin() {
    if (outdated_) {
        upgrade();
    }
    if (!database_.in_transaction()) {
        database_.run("BEGIN IMMEDIATE");
        last_change_ = last_change();
    }
}

void Ledger::begin_reading() {
    if (!outdated_) {
        database_.run("BEGIN");
    }
}

void Ledger::commit() {
    if (is_writing()) {
        if (!changed_wholes_.empty()) {
            RightsLog(*this).update_parts();
        }
        database_.run("COMMIT");
    }
}

void Ledger::close_to_others() {
    if (!std::exchange(is_closed_, true)) {
        close_folder(file_.parent_path());
    }
}

// SQLite syncs the main file itself whenever it moves pages there.
void Ledger::sync() const {
    sync_path(file_.string() + "-wal");
}

void Ledger::checkpoint() {
    background_checkpoint_ = {};
    database_.checkpoint();
}

// A failure can be ignored, since the log keeps whatever was not moved.
void Ledger::checkpoint_in_background() {
    if (!background_checkpoint_.valid() ||
        background_checkpoint_.wait_for(Seconds(0)) == std::future_status::ready) {
        background_checkpoint_ = std::async(std::launch::async, [file = file_] {
            Database other(file);
            other.script("PRAGMA wal_checkpoint");
        });
    }
}

void Ledger::compact() {
    background_checkpoint_ = {};
    database_.script("VACUUM");
    if (database_.value<bool>("PRAGMA wal_checkpoint(TRUNCATE)")) {
        throw Locked(
            fmt::format("another program is still reading {}, so its log keeps deleted text; try "
                        "again when that program has ended",
                        file_.string()));
    }
}

uint64_t Ledger::count_changes_after(uint64_t watermark) {
    return database_.value<uint64_t>("SELECT count(*) FROM document WHERE change > ?", watermark);
}

void Ledger::copy_to(const Path& file) {
    make_folders(file.parent_path());
    // This connection may be within a transaction, where SQLite makes no copy.
    Database(file_).run("VACUUM INTO ?", std::filesystem::absolute(file).native());
    Database(file).script("PRAGMA journal_mode = WAL");
}

void Ledger::check() {
    if (const auto result = database_.value<std::string>("PRAGMA integrity_check(1)");
        result != "ok") {
        fail("{} is damaged ({}); restore it, or remove the store and index again", file_.string(),
             result);
    }
}

Page Ledger::find(std::string url) {
    static const std::string sql = "SELECT " + page_columns() + " FROM page WHERE url = ?";
    Statement row = database_.query(sql.c_str(), url);
    return row.step() ? read_page(row) : Page{.url = std::move(url)};
}

Page Ledger::find(PageId id) {
    static const std::string sql = "SELECT " + page_columns() + " FROM page WHERE id = ?";
    Statement row = database_.query(sql.c_str(), id);
    return row.step() ? read_page(row) : Page();
}

void Ledger::each_page(const std::function<void(const Page&)>& visit) {
    static const std::string sql =
        "SELECT " + page_columns() + " FROM page WHERE kind != ? ORDER BY url";
    for (Statement row = database_.query(sql.c_str(), PageKind::control); row.step();) {
        visit(read_page(row));
    }
}

void Ledger::each_page_from(const std::string& url, Direction direction,
                            const std::function<bool(const Page&)>& visit) {
    static const std::string select = "SELECT " + page_columns() + " FROM page WHERE url ";
    static const std::string up = select + "> ? ORDER BY url";
    static const std::string down = select + "< ? ORDER BY url DESC";
    Statement row = database_.query((direction == Direction::up ? up : down).c_str(), url);
    while (row.step() && visit(read_page(row))) {
    }
}

void Ledger::each_troubled_page(const std::function<void(const Page&)>& visit) {
    static const std::string sql = "SELECT " + page_columns() + " FROM page WHERE troubled";
    for (Statement row = database_.query(sql.c_str()); row.step();) {
        visit(read_page(row));
    }
}

void Ledger::each_document(const std::function<void(const DocumentSummary&)>& visit) {
    Statement row = database_.query(
        "SELECT id, source, hash, duplicate_of != '', canonical != '', failure NOT NULL, details"
        " FROM page WHERE hash");
    for (DocumentSummary one; row.step();) {
        read_all(row, one.page, one.source, one.hash, one.is_duplicate, one.has_canonical,
                 one.has_failure);
        one.role = role_in_details(row.take<std::string_view>());
        visit(one);
    }
}

std::vector<Link> Ledger::links(PageId id) {
    Statement row = database_.query("SELECT links FROM outlink WHERE page = ?", id);
    std::string buffer;
    return unpack_links(row.step() ? from_blob(row.take<std::string_view>(), buffer) : "");
}

std::string Ledger::document(const Page& page) {
    return database_.value<std::string>("SELECT content FROM document WHERE change = ?",
                                        page.change);
}

bool Ledger::is_intact(const Page& page) {
    std::string buffer;
    try {
        if (page.has_document()) {
            Statement row = database_.query("SELECT * FROM document WHERE change = ?", page.change);
            const DocumentRow stored = row.step() ? DocumentRow::read(row) : DocumentRow();
            if (stored.url != page.url || stored.fails_checksum() ||
                !fits_page(stored.blob, page)) {
                return false;
            }
        }
        Statement row = database_.query("SELECT links FROM outlink WHERE page = ?", page.id);
        return page.links_hash == 0 || (row.step() && hash64(from_blob(row.take<std::string_view>(),
                                                                       buffer)) == page.links_hash);
    } catch (const Damaged&) {
        return false;
    }
}

void Ledger::save(Page& page) {
    static const std::string insert =
        fmt::format("INSERT INTO page ({}) VALUES ({})", page_columns(), page_parameters());
    // The id and the URL never change. Leaving them out avoids an update of the index on the URL.
    static const std::string update =
        fmt::format("UPDATE page SET ({}) = (?3{}) WHERE id = ?1",
                    page_columns().substr(std::string_view("id, url, ").size()),
                    page_parameters().substr(std::string_view("?, ?, ?").size()));
    if (!is_closed_ && page.has_document() && !page.rights().is_public()) {
        close_to_others();
    }
    if (page.change != 0 && page.labels != labels_of(page)) {
        note_citing(page, {});
        rewrite_document(page);
    }
    Statement statement = database_.query((page.id == 0 ? insert : update).c_str());
    const BoundPage bound(statement, page);
    statement.step();
    page.id = page.id == 0 ? database_.last_id() : page.id;
}

void Ledger::write_document(Page& page, std::string_view blob, bool intact) {
    if (page.change != 0) {
        database_.run("DELETE FROM document WHERE change = ?", page.change);
    }
    const int mark =
        1 + static_cast<uint8_t>(page.role) + (page.has_rights() ? DocumentRow::with_rights : 0);
    const auto shown = static_cast<uint8_t>(!blob.empty() && page.is_indexed() ? mark : 0);
    const DocumentRow d{++last_change_, shown, page.url, page.source, page.modified, blob};
    database_.run("INSERT INTO document VALUES (?, ?, ?, ?, ?, ?, ?)", d.change, d.shown, d.url,
                  d.source, d.modified, Blob{blob},
                  intact ? d.right_checksum() : ~d.right_checksum());
    page.labels = labels_of(page);
    page.change = blob.empty() ? 0 : last_change_;
}

// Stores the same text as a new change. Damaged text gets a wrong checksum, so it stays known as
// damaged.
void Ledger::rewrite_document(Page& page) {
    std::string blob;
    bool intact = false;
    if (Statement row = database_.query("SELECT * FROM document WHERE change = ?", page.change);
        row.step()) {
        const DocumentRow stored = DocumentRow::read(row);
        blob = stored.blob;
        intact = stored.checksum ? !stored.fails_checksum() : fits_page(blob, find(page.id));
    }
    write_document(page, blob, intact || blob.empty());
}

void Ledger::note_citing(const Page& page, std::string_view new_links) {
    const std::string old_links =
        page.id == 0
            ? ""
            : database_.value<std::string>("SELECT links FROM outlink WHERE page = ?", page.id);
    const bool cited = cites_anything(old_links);
    if (cited || cites_anything(new_links)) {
        database_.run("INSERT OR IGNORE INTO relink VALUES (?, ?)", page.url,
                      Blob{cited ? std::string_view(old_links) : ""});
    }
}

void Ledger::apply(Update& update) {
    Page& page = update.page;
    const bool writes = !update.document.empty() || (page.change != 0 && !page.has_document());
    if (update.links || (writes && page.links_hash != 0)) {
        note_citing(page, update.links ? std::string_view(*update.links) : "");
    }
    if (writes) {
        write_document(page, update.document);
    }
    if (writes && update.document.empty()) {
        database_.run("DELETE FROM embedding WHERE page = ?", page.id);
    }
    save(page);
    if (update.links) {
        database_.run("REPLACE INTO outlink VALUES (?, ?)", page.id, Blob{*update.links});
    }
}

void Ledger::fold(Page page, const std::string& original, CopyRole role) {
    const bool was_duplicate = !std::exchange(page.duplicate_of, original).empty();
    if (std::exchange(page.role, role) != role || was_duplicate == original.empty()) {
        rewrite_document(page);
    }
    save(page);
}

void Ledger::erase(const Page& page) {
    note_citing(page, {});
    if (page.change != 0) {
        Page gone = page;
        write_document(gone, {});
    }
    database_.run("DELETE FROM page WHERE id = ?", page.id);
}

uint64_t Ledger::last_change() {
    return database_.value<uint64_t>(
        "SELECT max(pruned_through, coalesce((SELECT max(change) FROM document), 0)) FROM ledger");
}

std::string Ledger::subject_of(SourceId source) {
    return database_.value<std::string>("SELECT subject FROM source WHERE id = ?", source);
}

std::vector<Change> Ledger::changes_after(uint64_t watermark, size_t bytes) {
    std::unordered_map<SourceId, std::string> sources;
    const auto name_of = [&](SourceId id) {
        const auto [known, is_new] = sources.try_emplace(id);
        if (is_new) {
            known->second = subject_of(id);
        }
        return known->second;
    };

    LinkText link_text(*this);
    const bool has_links = !link_text.is_empty();
    VectorLog vectors(*this);
    const bool has_vectors = vectors.model().has_value();
    std::vector<Change> changes;
    Statement row =
        database_.query("SELECT * FROM document WHERE change > ? ORDER BY change", watermark);
    for (size_t taken = 0; taken < bytes && row.step();) {
        const DocumentRow d = DocumentRow::read(row);
        const bool damaged = d.checksum
                                 ? d.fails_checksum()
                                 : d.shown != 0 && !fits_page(d.blob, find(std::string(d.url)));
        changes.push_back({d.change, std::string(d.url), std::string(d.shown != 0 ? d.blob : ""),
                           name_of(d.source), d.modified, damaged});
        Change& change = changes.back();
        if (d.shown > 1 && !damaged) {
            add_page_facts(change, d.shown, find(change.url));
        }
        if (d.shown != 0 && has_links) {
            change.relatedness.citations = link_text.citations_of(d.url, change.rights);
        }
        if (d.shown != 0 && has_vectors) {
            change.vectors = vectors.current(change.url);
        }
        taken += sizeof(Change) + change.url.size() + change.blob.size() + change.vectors.size();
    }
    return changes;
}

void Ledger::prune(uint64_t watermark) {
    const auto last = database_.value<uint64_t>(
        "SELECT max(change) FROM document INDEXED BY deletion WHERE content IS NULL AND change <= "
        "?",
        watermark);
    if (last != 0) {
        begin();
        database_.run(
            "DELETE FROM document INDEXED BY deletion WHERE content IS NULL AND change <= ?", last);
        database_.run("UPDATE ledger SET pruned_through = ?", last);
        commit();
    }
}

uint64_t Ledger::pruned_through() {
    return database_.value<uint64_t>("SELECT pruned_through FROM ledger");
}

uint64_t Ledger::shown_documents() {
    auto count =
        database_.value<uint64_t>("SELECT count(*) FROM page WHERE hash AND duplicate_of = ''");
    for (Statement row = database_.query(
             "SELECT failure FROM page WHERE failure NOT NULL AND hash AND duplicate_of = ''");
         row.step();) {
        count -= unpack_reason(row.take<std::string_view>())->code == code::withdrawn ? 1 : 0;
    }
    return count;
}

}  // namespace ds
