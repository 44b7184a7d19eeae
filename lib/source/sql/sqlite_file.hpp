// Opens an application's SQLite file for reading, even if ds cannot write to its folder.
#pragma once

#include <sqlite3.h>

#include <array>

#include "base/owner.hpp"
#include "source/sql/connection.hpp"

namespace ds {

using SqliteHandle = Owner<sqlite3, sqlite3_close>;

// Every failure throws SqlError.
class SqliteFile {
public:
    // `patience` limits each wait for a writer's lock.
    SqliteFile(Path path, Seconds patience);

    sqlite3* handle() const { return handle_.get(); }

    // Returns true if ds reads the file without locks, and another process has opened or written it
    // since ds opened it. The data read may then be inconsistent, and the file must be reopened.
    bool is_stale() const;

    uintmax_t size() const;

    // Returns a snapshot of the database in a temporary file, which is deleted when the handle
    // closes.
    SqliteHandle copy() const;

private:
    // The modification times of the database and of its -wal and -shm files. A missing file has the
    // earliest possible time.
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
