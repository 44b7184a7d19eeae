#include "source/sql/sqlite_file.hpp"

#include "url/percent.hpp"

namespace ds {
namespace {

using namespace std::chrono_literals;

bool has_sibling(const Path& path, const char* ending) {
    std::error_code ignored;
    return std::filesystem::exists(path.native() + ending, ignored);
}

}  // namespace

SqliteFile::SqliteFile(Path path, Seconds patience) : path_(std::move(path)), patience_(patience) {
    open("");
    // Use the resolved path, because the write-ahead log is beside the target of a symbolic link.
    path_ = sqlite3_db_filename(handle(), "main");
    if (needs_missing_index()) {
        open_without_locks();
    }
}

void SqliteFile::open(std::string_view parameters) {
    const std::string uri =
        fmt::format("file://{}?{}", percent_encoded(path_.native(), EncodeSet("%?#")), parameters);
    handle_.reset();
    sqlite3* opened = nullptr;
    const int result =
        sqlite3_open_v2(uri.c_str(), &opened,
                        SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI, nullptr);
    handle_.reset(opened);
    if (result != SQLITE_OK) {
        fail_on(opened);
    }
    sqlite3_busy_timeout(opened, static_cast<int>(std::min(patience_, Seconds(24h)) / 1ms));
}

// Returns true if the database needs a -shm file that is missing and that ds cannot create. In WAL
// mode that file holds the locks. The first connection creates it, and the last one removes it.
bool SqliteFile::needs_missing_index() const {
    const int result = sqlite3_exec(handle(), "PRAGMA schema_version", nullptr, nullptr, nullptr);
    const bool cannot_create = result == SQLITE_CANTOPEN ||
                               sqlite3_extended_errcode(handle()) == SQLITE_READONLY_DIRECTORY;
    if (result != SQLITE_OK &&
        (!cannot_create || has_sibling(path_, "-shm") || has_sibling(path_, "-journal"))) {
        fail_on(handle());
    }
    return result != SQLITE_OK;
}

// SQLite ignores the write-ahead log of an immutable database. So if there is a log, use exclusive
// mode, in which SQLite reads the log and keeps the log's index in memory.
void SqliteFile::open_without_locks() {
    unlocked_since_ = write_times();
    if (!has_sibling(path_, "-wal")) {
        return open("immutable=1");
    }
    open("vfs=unix-none");
    sqlite3_db_config(handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
    sqlite3_exec(handle(), "PRAGMA locking_mode = EXCLUSIVE", nullptr, nullptr, nullptr);
}

SqliteFile::WriteTimes SqliteFile::write_times() const {
    const auto time_of = [&](const char* ending) {
        std::error_code ignored;
        return std::filesystem::last_write_time(path_.native() + ending, ignored);
    };
    return {time_of(""), time_of("-wal"), time_of("-shm")};
}

bool SqliteFile::is_stale() const {
    return unlocked_since_ && *unlocked_since_ != write_times();
}

uintmax_t SqliteFile::size() const {
    std::error_code error;
    const uintmax_t bytes = std::filesystem::file_size(path_, error);
    return error ? 0 : bytes;
}

// Copies in one step, because a backup in several steps restarts whenever the application writes.
SqliteHandle SqliteFile::copy() const {
    sqlite3* opened = nullptr;
    sqlite3_open_v2("", &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
    SqliteHandle target(opened);
    sqlite3_backup* backup = sqlite3_backup_init(opened, "main", handle(), "main");
    const int copied = backup == nullptr ? SQLITE_ERROR : sqlite3_backup_step(backup, -1);
    if (sqlite3_backup_finish(backup) != SQLITE_OK || copied != SQLITE_DONE) {
        fail_on(opened, "cannot make a temporary copy: ");
    }
    sqlite3_exec(opened, "PRAGMA query_only = ON", nullptr, nullptr, nullptr);
    return target;
}

void SqliteFile::fail_on(sqlite3* handle, std::string_view doing) const {
    throw SqlError(fmt::format("{}: {}{}", path_.native(), doing, sqlite3_errmsg(handle)),
                   SqlError::Cause::trouble);
}

}  // namespace ds
