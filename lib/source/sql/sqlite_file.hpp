// An application's SQLite file, opened for reading even where its folder cannot be written.
#pragma once

#include <sqlite3.h>

#include <array>

#include "base/owner.hpp"
#include "source/sql/connection.hpp"

namespace ds {

using SqliteHandle = Owner<sqlite3, sqlite3_close>;

// All that can fail throws SqlError.
class SqliteFile {
public:
    // `patience` limits each wait for a writer's lock.
    SqliteFile(Path path, Seconds patience);

    sqlite3* handle() const { return handle_.get(); }

    // Whether it is read without locks and has been opened or written since. What was read may
    // then be torn, and the file must be opened again.
    bool is_stale() const;

    uintmax_t size() const;

    // The database as of one moment, in a temporary file that goes with the handle.
    SqliteHandle copy() const;

private:
    // Of the database, its log and the log's index. A missing file has the least time.
    using WriteTimes = std::array<std::filesystem::file_time_type, 3>;

    void open(std::string_view parameters);
    bool needs_missing_index() const;
    void open_without_locks();
    WriteTimes write_times() const;
    [[noreturn]] void fail_on(sqlite3* handle, std::string_view doing = {}) const;

    Path path_;
    Seconds patience_;
    SqliteHandle handle_;
    std::optional<WriteTimes> unlocked_since_;
};

}  // namespace ds
