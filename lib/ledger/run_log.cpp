#include "ledger/run_log.hpp"

#include "ledger/page_columns.hpp"

namespace ds {
namespace {

PagesBySource by_source(Statement rows) {
    PagesBySource pages;
    while (rows.step()) {
        std::vector<PageId>& some = pages[rows.take<SourceId>()];
        some.push_back(rows.take<PageId>());
    }
    return pages;
}

Absence read_absence(Statement& row) {
    return {row.take<std::string>(), row.take<std::string>(),
            unpack_reason(row.take<std::string_view>()).value_or(Reason()), row.take<int64_t>(),
            row.take<Time>()};
}

}  // namespace

RunState RunLog::state() {
    RunState s;
    if (Statement row = database_.query("SELECT * FROM run"); row.step()) {
        read_all(row, s.number, s.attempt, s.phase, s.paused, s.all_due, s.refetch, s.pipeline,
                 s.config, s.started, s.issued, s.budget);
    }
    return s;
}

void RunLog::save(const RunState& s) {
    database_.run("DELETE FROM run");
    database_.run("INSERT INTO run VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", s.number, s.attempt,
                  s.phase, s.paused, s.all_due, s.refetch, s.pipeline, s.config, s.started,
                  s.issued, s.budget);
}

void RunLog::clear() {
    // Pages with held updates are read again, whatever their Period, so that --force finds the
    // updates.
    database_.script("UPDATE page SET recipe = 0 WHERE id IN (SELECT id FROM held)");
    database_.script(
        "DELETE FROM visit; DELETE FROM queue;"
        "DELETE FROM held WHERE source NOT IN (SELECT source FROM exchange)");
    database_.run("DELETE FROM remark");
    notes().clear();
}

void RunLog::forget_trails(int64_t attempt) {
    database_.run("DELETE FROM visit WHERE attempt != ?", attempt);
    database_.run("UPDATE visit SET depth = NULL");
    database_.run("DELETE FROM remark WHERE kind != ?", RemarkKind::warning);
    notes().clear();
}

std::vector<SourceEntry> RunLog::sources() {
    std::vector<SourceEntry> sources;
    for (Statement row = database_.query("SELECT * FROM source ORDER BY id"); row.step();) {
        SourceEntry& source = sources.emplace_back();
        read_all(row, source.id, source.name.text, source.name.subject, source.config,
                 source.standing, source.pipe);
    }
    return sources;
}

SourceId RunLog::id_of(const SourceName& name) {
    return database_.value<SourceId>("SELECT id FROM source WHERE name = ?", name.text);
}

void RunLog::save(SourceEntry& source) {
    database_.run("REPLACE INTO source VALUES (nullif(?, 0), ?, ?, ?, ?, ?)", source.id,
                  source.name.text, source.name.subject, source.config, source.standing,
                  source.pipe);
    source.id = database_.last_id();
}

void RunLog::erase(const SourceEntry& source) {
    database_.run("DELETE FROM source WHERE id = ?", source.id);
    database_.run("DELETE FROM argument WHERE source = ?", source.id);
    database_.run("DELETE FROM access_rule WHERE name = ?", source.name.text);
    database_.run("DELETE FROM exchange WHERE source = ?", source.id);
    database_.run("DELETE FROM entry WHERE source = ?", source.id);
}

std::vector<std::string> RunLog::arguments(SourceId source) {
    return first_column<std::string>(
        database_.query("SELECT url FROM argument WHERE source = ?", source));
}

std::map<SourceId, std::vector<std::string>> RunLog::arguments() {
    std::map<SourceId, std::vector<std::string>> all;
    for (Statement row = database_.query("SELECT source, url FROM argument"); row.step();) {
        std::vector<std::string>& urls = all[row.take<SourceId>()];
        urls.push_back(row.take<std::string>());
    }
    return all;
}

bool RunLog::has_argument(const std::string& url) {
    return database_.value<bool>("SELECT 1 FROM argument WHERE url = ?", url);
}

void RunLog::add_argument(const std::string& url, SourceId source) {
    database_.run("REPLACE INTO argument VALUES (?, ?)", url, source);
}

void RunLog::forget_argument(const std::string& url) {
    database_.run("DELETE FROM argument WHERE url = ?", url);
}

std::optional<Visit> RunLog::visit(PageId page) {
    Statement row = database_.query("SELECT * FROM visit WHERE page = ?", page);
    if (!row.step()) {
        return std::nullopt;
    }
    Visit visit;
    std::optional<int64_t> depth;
    Trail trail;
    read_all(row, visit.page, visit.outcome, visit.attempt, depth, trail.chain, trail.repeats,
             visit.fingerprint, visit.refetch);
    if (depth) {
        trail.depth = *depth;
        visit.trail = trail;
    }
    return visit;
}

void RunLog::save(const Visit& visit) {
    const Trail trail = visit.trail.value_or(Trail());
    database_.run("REPLACE INTO visit VALUES (?, ?, ?, ?, ?, ?, ?, ?)", visit.page, visit.outcome,
                  visit.attempt, visit.trail ? std::optional(trail.depth) : std::nullopt,
                  trail.chain, trail.repeats, visit.fingerprint, visit.refetch);
}

std::unordered_map<Fingerprint, PageId> RunLog::fingerprints() {
    std::unordered_map<Fingerprint, PageId> first;
    for (Statement row = database_.query(
             "SELECT fingerprint, page FROM visit WHERE fingerprint AND depth NOT NULL");
         row.step();) {
        const auto fingerprint = row.take<Fingerprint>();
        first.try_emplace(fingerprint, row.take<PageId>());
    }
    return first;
}

std::vector<PageId> RunLog::pages_with(Fingerprint fingerprint) {
    return first_column<PageId>(
        database_.query("SELECT page FROM visit WHERE fingerprint = ?", fingerprint));
}

void RunLog::each_repeating_url(const std::function<void(std::string_view)>& visit) {
    for (Statement row = database_.query("SELECT url FROM visit CROSS JOIN page ON id = visit.page "
                                         "WHERE repeats AND visit.depth");
         row.step();) {
        visit(row.take<std::string_view>());
    }
}

std::set<SourceId> RunLog::readable_sources() {
    const auto sources = first_column<SourceId>(
        database_.query("SELECT DISTINCT source FROM visit CROSS JOIN page ON id = visit.page"
                        " WHERE hash AND failure IS NULL AND outcome IN (?, ?, ?)",
                        Outcome::unchanged, Outcome::added, Outcome::changed));
    return {sources.begin(), sources.end()};
}

std::array<size_t, outcome_count> RunLog::tally() {
    std::array<size_t, outcome_count> counts{};
    for (Statement row = database_.query("SELECT outcome FROM visit"); row.step();) {
        ++counts.at(row.take<size_t>());
    }
    return counts;
}

std::vector<PageId> RunLog::pages_with(Outcome outcome) {
    return first_column<PageId>(
        database_.query("SELECT page FROM visit WHERE outcome = ?", outcome));
}

PagesBySource RunLog::unreached() {
    // Counting is several times as fast as the join, and usually shows that every page was reached.
    if (database_.value<bool>("SELECT (SELECT count(*) FROM page) = count(depth) FROM visit")) {
        return {};
    }
    return by_source(
        database_.query("SELECT source, id FROM page LEFT JOIN visit ON visit.page = id"
                        " WHERE source AND visit.depth IS NULL AND kind != ?",
                        PageKind::control));
}

void RunLog::add_unreached_below(const std::string& start, PagesBySource& pages) {
    const std::string end = start + '\xFF';
    for (std::optional<std::string> after = start; after;) {
        const std::string from = *std::exchange(after, std::nullopt);
        Statement row = database_.query(
            "SELECT url, source, id, visit.depth IS NULL, outcome IS ? FROM page LEFT JOIN visit "
            "ON "
            "visit.page = id WHERE url > ? AND url < ? AND source ORDER BY url",
            Outcome::not_due, from, end);
        while (!after && row.step()) {
            const auto url = row.take<std::string>();
            const auto source = row.take<SourceId>();
            const auto id = row.take<PageId>();
            if (row.take<bool>()) {
                pages[source].push_back(id);
            } else if (row.take<bool>() && url.ends_with('/')) {
                after = url + '\xFF';
            }
        }
    }
}

std::vector<PageId> RunLog::pages_of(SourceId source) {
    return first_column<PageId>(database_.query("SELECT id FROM page WHERE source = ?", source));
}

size_t RunLog::count_documents(SourceId source) {
    return database_.value<size_t>("SELECT count(*) FROM page WHERE source = ? AND hash", source);
}

std::vector<StoredDocument> RunLog::documents() {
    std::vector<StoredDocument> all;
    for (Statement row = database_.query("SELECT hash, id, source, born FROM page WHERE hash");
         row.step();) {
        StoredDocument& one = all.emplace_back();
        read_all(row, one.hash, one.page, one.source, one.born);
    }
    return all;
}

void RunLog::each_known_url(const std::function<bool(std::string_view)>& visit) {
    Statement row = database_.query("SELECT url FROM absence UNION ALL SELECT url FROM page");
    while (row.step() && visit(row.take<std::string_view>())) {
    }
}

void RunLog::count_parts(PageId page, int64_t count) {
    database_.run(
        "INSERT INTO part VALUES (?, ?) ON CONFLICT DO UPDATE SET balance = balance + "
        "excluded.balance",
        page, count);
}

std::vector<PageId> RunLog::short_of_parts() {
    return first_column<PageId>(database_.query(
        "SELECT page FROM part WHERE balance AND page NOT IN (SELECT page FROM queue)"));
}

void RunLog::forget_parts() {
    database_.run("DELETE FROM part");
}

void RunLog::enqueue(PageId page) {
    database_.run("INSERT OR IGNORE INTO queue (page) VALUES (?)", page);
}

void RunLog::dequeue(PageId page) {
    database_.run("DELETE FROM queue WHERE page = ?", page);
}

bool RunLog::has_queued(int64_t after_place) {
    return database_.value<bool>("SELECT 1 FROM queue WHERE place > ? LIMIT 1", after_place);
}

int64_t RunLog::last_place() {
    return database_.value<int64_t>("SELECT max(place) FROM queue");
}

std::vector<std::pair<int64_t, PageId>> RunLog::queued(int64_t after_place, size_t most) {
    std::vector<std::pair<int64_t, PageId>> places;
    Statement row = database_.query("SELECT * FROM queue WHERE place > ? ORDER BY place LIMIT ?",
                                    after_place, most);
    while (row.step()) {
        auto& [place, page] = places.emplace_back();
        read_all(row, place, page);
    }
    return places;
}

void RunLog::hold(const HeldUpdate& held) {
    static const std::string sql =
        "REPLACE INTO held VALUES (" + page_parameters() + ", ?, ?, ?, ?)";
    const Update& update = held.update;
    if (update.page.has_document() && !update.page.rights().is_public()) {
        ledger_.close_to_others();
    }
    Statement statement = database_.query(sql.c_str());
    const BoundPage bound(statement, update.page);
    statement.bind(held.likeness);
    statement.bind(held.redirect);
    statement.bind(Blob{update.links ? *update.links : std::string_view()});
    statement.bind(Blob{update.document});
    statement.step();
}

std::optional<HeldUpdate> RunLog::held(PageId page) {
    Statement row = database_.query("SELECT * FROM held WHERE id = ?", page);
    if (!row.step()) {
        return std::nullopt;
    }
    HeldUpdate held{{read_page(row)}};
    read_all(row, held.likeness, held.redirect, held.update.links, held.update.document);
    return held;
}

PagesBySource RunLog::held_pages() {
    return by_source(
        database_.query("SELECT page.source, id FROM held CROSS JOIN page USING (id)"));
}

void RunLog::drop_held(PageId page) {
    database_.run("DELETE FROM held WHERE id = ?", page);
}

void RunLog::add(const Remark& r) {
    database_.run(
        "INSERT INTO remark VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET"
        " count = excluded.count + iif(kind = ?, count, 0), accepted = excluded.accepted,"
        " text = excluded.text",
        r.kind, r.subject, r.source, r.count, r.accepted, r.text, RemarkKind::trap);
}

std::vector<Remark> RunLog::remarks() {
    std::vector<Remark> remarks;
    for (Statement row = database_.query("SELECT * FROM remark ORDER BY kind, subject");
         row.step();) {
        Remark& r = remarks.emplace_back();
        read_all(row, r.kind, r.subject, r.source, r.count, r.accepted, r.text);
    }
    return remarks;
}

std::map<std::string, std::string> RunLog::known_warnings() {
    std::map<std::string, std::string> known;
    for (Statement row = database_.query("SELECT hash, config FROM warning"); row.step();) {
        row.read(known[row.take<std::string>()]);
    }
    return known;
}

void RunLog::remember_warning(const std::string& hash, const std::string& config) {
    database_.run("REPLACE INTO warning VALUES (?, ?)", hash, config);
}

void RunLog::forget_warning(const std::string& hash) {
    database_.run("DELETE FROM warning WHERE hash = ?", hash);
}

void RunLog::save(const Absence& absence) {
    database_.run("REPLACE INTO absence VALUES (?, ?, ?, ?, ?)", absence.url, absence.via,
                  Blob{pack_reason(absence.reason)}, absence.run, absence.time);
}

std::optional<Absence> RunLog::absence(const std::string& url) {
    Statement row = database_.query("SELECT * FROM absence WHERE url = ?", url);
    return row.step() ? std::optional(read_absence(row)) : std::nullopt;
}

void RunLog::each_absence(const std::function<void(const Absence&)>& visit) {
    for (Statement row = database_.query("SELECT * FROM absence"); row.step();) {
        visit(read_absence(row));
    }
}

std::vector<Absence> RunLog::absences(int64_t run, std::string_view code) {
    std::vector<Absence> found;
    for (Statement row = database_.query("SELECT * FROM absence WHERE run = ? AND instr(reason, ?)",
                                         run, Blob{code});
         row.step();) {
        if (Absence absence = read_absence(row); absence.reason.code == code) {
            found.push_back(std::move(absence));
        }
    }
    return found;
}

void RunLog::forget_absences_before(Time time) {
    database_.run("DELETE FROM absence WHERE time < ?", time);
}

void RunLog::forget_absences_via(const std::function<bool(std::string_view via)>& is_forgotten) {
    std::vector<std::string> urls;
    each_absence([&](const Absence& absence) {
        if (is_forgotten(absence.via)) {
            urls.push_back(absence.url);
        }
    });
    for (const std::string& url : urls) {
        database_.run("DELETE FROM absence WHERE url = ?", url);
    }
}

std::map<SourceId, OutcomeCounts> RunLog::tally_of_news() {
    std::map<SourceId, OutcomeCounts> counts;
    for (Statement row = database_.query("SELECT source, outcome FROM visit CROSS JOIN page ON id "
                                         "= page WHERE outcome NOT IN (?, ?, ?)",
                                         Outcome::unchanged, Outcome::passed, Outcome::not_due);
         row.step();) {
        OutcomeCounts& own = counts[row.take<SourceId>()];
        ++own.at(row.take<size_t>());
    }
    return counts;
}

std::map<SourceId, size_t> RunLog::documents_by_source() {
    std::map<SourceId, size_t> counts;
    for (Statement row =
             database_.query("SELECT source FROM page WHERE hash AND duplicate_of = ''");
         row.step();) {
        ++counts[row.take<SourceId>()];
    }
    return counts;
}

}  // namespace ds
