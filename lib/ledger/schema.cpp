#include "ledger/schema.hpp"

#include <fmt/core.h>

#include "ledger/page_columns.hpp"

namespace ds {

std::span<const Table> ledger_tables() {
    static const std::string page =
        "(id INTEGER PRIMARY KEY" + page_columns().substr(std::string_view("id").size());
    static const auto tables = std::to_array<Table>({
        {"ledger", "(id, pruned_through)"},
        {"page", page + ", UNIQUE (url))"},
        {"outlink", "(page INTEGER PRIMARY KEY, links)"},
        // The links, inverted. The target and the origin are hashes of URLs.
        {"inlink",
         "(target, origin, redirects, text, rights, PRIMARY KEY (target, origin)) WITHOUT ROWID"},
        // The pages whose rows in "inlink" are out of date, with the links that those rows are
        // from.
        {"relink", "(url PRIMARY KEY, links)"},
        // A row without content is a deletion that an index may not have yet.
        {"document",
         "(change INTEGER PRIMARY KEY, shown, url, source, modified, content, checksum)"},

        // A page's vectors count only while its hash is their basis. Older ones stay for reuse.
        {"embedding", "(page INTEGER PRIMARY KEY, basis, vectors)"},
        {"vector_model", "(model)"},
        {"source",
         "(id INTEGER PRIMARY KEY AUTOINCREMENT, name UNIQUE, subject, config, standing, pipe)"},
        // The Access line that was last applied to a source, or to a site of ds-sites.
        {"access_rule", "(name PRIMARY KEY, rule, context) WITHOUT ROWID"},
        {"argument", "(url PRIMARY KEY, source) WITHOUT ROWID"},
        // Why a URL is not among the pages.
        {"absence", "(url PRIMARY KEY, via, reason, run, time) WITHOUT ROWID"},
        // The warnings that earlier runs have given.
        {"warning", "(hash PRIMARY KEY, config) WITHOUT ROWID"},

        // The latest run.
        {"run",
         "(number, attempt, phase, paused, all_due, refetch, pipeline, config, started, issued, "
         "budget)"},
        {"visit",
         "(page INTEGER PRIMARY KEY, outcome, attempt, depth, chain, repeats, fingerprint, "
         "refetch)"},
        {"queue", "(place INTEGER PRIMARY KEY AUTOINCREMENT, page UNIQUE)"},
        {"held", page + ", likeness, redirect, links, content)"},
        {"remark",
         "(kind, subject, source, count, accepted, text, PRIMARY KEY (kind, subject)) WITHOUT "
         "ROWID"},
        // The number of parts that have arrived for a ticket, minus the number that its record
        // announces.
        {"part", "(page INTEGER PRIMARY KEY, balance)"},

        // The latest run's working notes.
        {"answer",
         "(url PRIMARY KEY, status, signin, redirects, with_numbers, without_numbers, trouble) "
         "WITHOUT ROWID"},
        {"mark", "(kind, url, other_url, PRIMARY KEY (kind, url)) WITHOUT ROWID"},
        {"copy", "(url PRIMARY KEY, fingerprint, via) WITHOUT ROWID"},
        {"family", "(name PRIMARY KEY, debt) WITHOUT ROWID"},

        // Each bridge's latest feed.
        {"exchange", "(source INTEGER PRIMARY KEY, number, step, full_pending, flaw, parser)"},
        {"entry",
         "(id INTEGER PRIMARY KEY AUTOINCREMENT, source, url, op, time, outcome, failed, UNIQUE "
         "(source, url))"},

        // The FTP sites of ds-sites, and their listings in blocks.
        {"site",
         "(host PRIMARY KEY, root, primary_name, address, method, file, guarded, updated, files, "
         "folders, links, listing) WITHOUT ROWID"},
        {"name_keys", "(id INTEGER PRIMARY KEY, listing, keys)"},
        {"name_details", "(id INTEGER PRIMARY KEY, details)"},
    });
    return tables;
}

std::string_view ledger_indexes() {
    return R"(
        CREATE INDEX IF NOT EXISTS deletion ON document (change) WHERE content IS NULL;
        CREATE INDEX IF NOT EXISTS due ON entry (source) WHERE outcome = 0;
        CREATE INDEX IF NOT EXISTS block ON name_keys (listing);
        CREATE TRIGGER IF NOT EXISTS forget AFTER DELETE ON page BEGIN
            DELETE FROM outlink WHERE page = old.id;
            DELETE FROM embedding WHERE page = old.id;
    DELETE FROM visit WHERE page = old.id;
            DELETE FROM queue WHERE page = old.id;
            DELETE FROM held WHERE id = old.id;
        END;
    )";
}

std::string ledger_schema(uint64_t id) {
    std::string tables;
    for (const Table& table : ledger_tables()) {
        tables += fmt::format("CREATE TABLE {} {};\n", table.name, table.definition);
    }
    constexpr std::string_view schema = R"(
        PRAGMA page_size = 16384;
        PRAGMA journal_mode = OFF;
        PRAGMA synchronous = OFF;
        BEGIN;
        PRAGMA application_id = {};
        PRAGMA user_version = {};
        {} {}
        INSERT INTO ledger VALUES ({}, 0);
        INSERT INTO run VALUES (0, 0, 0, 0, 0, 0, '', '', 0, 0, NULL);
        COMMIT;
        PRAGMA journal_mode = WAL;
    )";
    return fmt::format(schema, ledger_application_id, ledger_format, tables, ledger_indexes(),
                       static_cast<int64_t>(id));
}

}  // namespace ds
