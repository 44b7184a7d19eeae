// Reads and migrates ledgers of earlier formats. One description of a format serves both purposes,
// so a reader sees exactly what the migration will store.
#pragma once

#include <span>

#include "ledger/database.hpp"

namespace ds {

// A table that an earlier format lacks altogether needs no entry, and starts empty.
struct TableChange {
    std::string_view table;
    // A query that gives the table's rows with the present columns. It names tables as main.NAME.
    std::string_view rows;
    // If not empty, a statement that makes the same change without copying the table.
    std::string_view in_place;
};

// Makes a ledger of an earlier format look like one of the present format, to this connection and
// until its transaction ends. The file is not changed, and may be read-only.
void show_as_present(Database& database, int64_t format);

// Brings the ledger to the present format in one transaction, so that a kill leaves either the old
// format or the new one. Returns false if another process has migrated the ledger already.
bool migrate(Database& database);

}  // namespace ds
