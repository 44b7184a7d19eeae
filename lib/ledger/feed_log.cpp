#include "ledger/feed_log.hpp"

namespace ds {
namespace {

FeedEntry read_entry(Statement& row) {
    return {row.take<int64_t>(),
            row.take<SourceId>(),
            row.take<std::string>(),
            row.take<Op>(),
            row.take<std::optional<Time>>(),
            row.take<Outcome>(),
            row.take<bool>()};
}

}  // namespace

Exchange FeedLog::exchange(SourceId source) {
    Statement row = database_.query(
        "SELECT number, step, full_pending, flaw, parser FROM exchange WHERE source = ?", source);
    if (!row.step()) {
        return {source};
    }
    return {source,           row.take<int64_t>(),     row.take<ExchangeStep>(),
            row.take<bool>(), row.take<std::string>(), row.take<uint32_t>()};
}

void FeedLog::save(const Exchange& exchange) {
    database_.run("REPLACE INTO exchange VALUES (?, ?, ?, ?, ?, ?)", exchange.source,
                  exchange.number, exchange.step, exchange.full_pending, exchange.flaw,
                  exchange.parser);
}

void FeedLog::carry_over(SourceId source, bool forget_all) {
    database_.run("DELETE FROM entry WHERE source = ? AND (? OR NOT (failed OR outcome IN (?, ?)))",
                  source, forget_all, Outcome::queued, Outcome::held);
    database_.run(
        "REPLACE INTO entry SELECT NULL, source, url, op, time, ?, 0 FROM entry WHERE source = ? "
        "ORDER BY id",
        Outcome::queued, source);
}

void FeedLog::add(const FeedEntry& entry) {
    database_.run("REPLACE INTO entry VALUES (NULL, ?, ?, ?, ?, ?, ?)", entry.source, entry.url,
                  entry.op, entry.time, entry.outcome, entry.failed);
}

void FeedLog::save(const FeedEntry& entry) {
    database_.run("UPDATE entry SET outcome = ?, failed = ? WHERE id = ?", entry.outcome,
                  entry.failed, entry.id);
}

std::optional<FeedEntry> FeedLog::entry(int64_t id) {
    Statement row = database_.query("SELECT * FROM entry WHERE id = ?", id);
    return row.step() ? std::optional(read_entry(row)) : std::nullopt;
}

std::vector<FeedEntry> FeedLog::entries_after(SourceId source, int64_t id) {
    std::vector<FeedEntry> entries;
    Statement row = database_.query(
        "SELECT * FROM entry NOT INDEXED WHERE id > ? AND source = ? ORDER BY id LIMIT 1000", id,
        source);
    while (row.step()) {
        entries.push_back(read_entry(row));
    }
    return entries;
}

void FeedLog::each_entry(SourceId source, const std::function<void(FeedEntry&)>& visit) {
    for (auto entries = entries_after(source, 0); !entries.empty();
         entries = entries_after(source, entries.back().id)) {
        std::ranges::for_each(entries, visit);
    }
}

bool FeedLog::has_queued(SourceId source) {
    static_assert(static_cast<int>(Outcome::queued) == 0, "as the index \"due\" has it");
    return database_.value<bool>(
        "SELECT 1 FROM entry INDEXED BY due WHERE source = ? AND outcome = 0 LIMIT 1", source);
}

std::vector<PageId> FeedLog::unlisted(SourceId source) {
    std::vector<PageId> pages;
    Statement row = database_.query(
        "SELECT id FROM page WHERE source = ?1 AND NOT EXISTS (SELECT 1 FROM entry WHERE source = "
        "?1"
        " AND op = ?2 AND url = iif(page.kind = ?3, page.via, page.url))",
        source, Op::put, PageKind::part);
    while (row.step()) {
        pages.push_back(row.take<PageId>());
    }
    return pages;
}

std::string ticket_for(const FeedEntry& entry) {
    return fmt::format("feed.{}", entry.id);
}

std::optional<int64_t> entry_id_in(std::string_view ticket) {
    const auto [kind, id] = cut(ticket, '.');
    return kind == "feed" ? to_number<int64_t>(id) : std::nullopt;
}

}  // namespace ds
