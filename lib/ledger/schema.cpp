#include "ledger/schema.hpp"

#include <fmt/core.h>

#include "ledger/ledger.hpp"
#include "ledger/page_columns.hpp"

namespace ds {

std::string ledger_schema(uint64_t id) {
    constexpr std::string_view schema = R"(
        PRAGMA page_size = 16384;
        PRAGMA journal_mode = OFF;
        PRAGMA synchronous = OFF;
        BEGIN;
        PRAGMA application_id = {application};
        PRAGMA user_version = {format};

        CREATE TABLE ledger (id, pruned_through);
        INSERT INTO ledger VALUES ({id}, 0);

        CREATE TABLE page (id INTEGER PRIMARY KEY, {columns}, UNIQUE (url));
        CREATE TABLE outlink (page INTEGER PRIMARY KEY, links);
        -- A row without content is a deletion that an index may not have yet.
        CREATE TABLE document (change INTEGER PRIMARY KEY, shown, url, source, modified, content);
        CREATE INDEX deletion ON document (change) WHERE content IS NULL;

        CREATE TABLE source (id INTEGER PRIMARY KEY AUTOINCREMENT, name UNIQUE, config, standing);
        CREATE TABLE argument (url PRIMARY KEY, source) WITHOUT ROWID;
        -- Why a URL is not among the pages.
        CREATE TABLE absence (url PRIMARY KEY, via, reason, run, time) WITHOUT ROWID;

        -- The latest run.
        CREATE TABLE run (number, attempt, phase, paused, all_due, refetch, pipeline, config,
                          started, issued, budget);
        INSERT INTO run VALUES (0, 0, 0, 0, 0, 0, '', '', 0, 0, NULL);
        CREATE TABLE visit (page INTEGER PRIMARY KEY, outcome, attempt, depth, chain, repeats,
                            pattern, refetch);
        CREATE TABLE queue (place INTEGER PRIMARY KEY AUTOINCREMENT, page UNIQUE);
        CREATE TABLE held (id INTEGER PRIMARY KEY, {columns}, likeness, redirect, links, content);
        CREATE TABLE remark (kind, subject, source, count, accepted, text,
                             PRIMARY KEY (kind, subject)) WITHOUT ROWID;

        -- The parts that have come for a ticket, less those that its own record announces.
        CREATE TABLE part (page INTEGER PRIMARY KEY, balance);

        -- Each bridge's latest feed.
        CREATE TABLE exchange (source INTEGER PRIMARY KEY, number, step, full_pending, flaw);
        CREATE TABLE entry (id INTEGER PRIMARY KEY AUTOINCREMENT, source, url, op, time, outcome,
                            failed, UNIQUE (source, url));
        CREATE INDEX due ON entry (source) WHERE outcome = 0;

        -- The FTP sites of ds-sites, and their listings in blocks.
        CREATE TABLE site (host PRIMARY KEY, root, primary_name, address, method, file, guarded,
                           updated, files, folders, links, listing) WITHOUT ROWID;
        CREATE TABLE name_keys (id INTEGER PRIMARY KEY, listing, keys);
        CREATE INDEX block ON name_keys (listing);
        CREATE TABLE name_details (id INTEGER PRIMARY KEY, details);

        CREATE TRIGGER forget AFTER DELETE ON page BEGIN
            DELETE FROM outlink WHERE page = old.id;
            DELETE FROM visit WHERE page = old.id;
            DELETE FROM queue WHERE page = old.id;
            DELETE FROM held WHERE id = old.id;
        END;
        COMMIT;
        PRAGMA journal_mode = WAL;
    )";
    return fmt::format(schema, fmt::arg("application", ledger_application_id),
                       fmt::arg("format", ledger_format), fmt::arg("id", static_cast<int64_t>(id)),
                       fmt::arg("columns", page_columns().substr(std::string_view("id, ").size())));
}

}  // namespace ds
