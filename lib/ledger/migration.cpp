#include "ledger/migration.hpp"

#include "base/error.hpp"
#include "ledger/format_1.hpp"
#include "ledger/schema.hpp"

namespace ds {
namespace {

// Also defines the SQL functions that the changes call.
std::span<const TableChange> changes_since(Database& database, int64_t format) {
    if (format == 2) {
        return {};
    }
    if (format != 1) {
        fail("there is no ledger format {}", format);
    }
    define_format_1_functions(database);
    return changes_since_format_1();
}

void create_missing_tables(Database& database, std::string_view schema) {
    for (const Table& table : ledger_tables()) {
        if (!database.value<bool>("SELECT 1 FROM main.sqlite_schema WHERE name = ?", table.name)) {
            database.script(
                fmt::format("CREATE TABLE {}.{} {}", schema, table.name, table.definition));
        }
    }
}

// The copy continues the old table's sequence of ids, so that no id is used twice.
void copy_table(Database& database, const TableChange& change) {
    const auto table = std::ranges::find(ledger_tables(), change.table, &Table::name);
    database.script(fmt::format(
        "CREATE TABLE new_{0} {1};"
        "INSERT INTO sqlite_sequence SELECT 'new_{0}', seq FROM sqlite_sequence WHERE name = '{0}';"
        "INSERT INTO new_{0} {2}",
        change.table, table->definition, change.rows));
}

}  // namespace

// SQLite looks for a name among the temporary tables and views first.
void show_as_present(Database& database, int64_t format) {
    create_missing_tables(database, "temp");
    for (const TableChange& change : changes_since(database, format)) {
        database.script(fmt::format("CREATE TEMP VIEW {} AS {}", change.table, change.rows));
    }
}

bool migrate(Database& database) {
    database.run("BEGIN IMMEDIATE");
    const auto format = database.value<int64_t>("PRAGMA user_version");
    if (format == ledger_format) {
        database.run("COMMIT");
        return false;
    }

    // All copies are made before any table is replaced, since a query may read several old tables.
    const auto changes = changes_since(database, format);
    for (const TableChange& change : changes) {
        if (change.in_place.empty()) {
            copy_table(database, change);
        }
    }
    // Renaming a table would fail while a trigger names a table that is gone.
    database.script("DROP TRIGGER forget");
    for (const TableChange& change : changes) {
        database.script(
            change.in_place.empty()
                ? fmt::format("DROP TABLE {0}; ALTER TABLE new_{0} RENAME TO {0}", change.table)
                : std::string(change.in_place));
    }
    create_missing_tables(database, "main");
    database.script("INSERT INTO relink SELECT url, NULL FROM page JOIN outlink ON id = page");
    database.script(
        fmt::format("{} PRAGMA user_version = {}; COMMIT", ledger_indexes(), ledger_format));
    return true;
}

}  // namespace ds
