#include "ledger/database.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "base/error.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

constexpr int busy_milliseconds = 60'000;

// Whether the file must be opened as immutable. SQLite needs the files of the write-ahead log even
// to read. If they are missing and cannot be created, no writer is at work and the main file has
// everything.
bool is_sealed(const Path& file) {
    std::error_code missing;
    const bool is_empty = std::filesystem::is_empty(file.native() + "-wal", missing);
    return !is_writable(file.parent_path()) &&
           (missing || (is_empty && !std::filesystem::exists(file.native() + "-shm", missing)));
}

[[noreturn]] void fail_in(sqlite3* connection) {
    const int code = sqlite3_errcode(connection);
    const std::string message = sqlite3_errmsg(connection);
    const std::string file = sqlite3_db_filename(connection, "main");
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) {
        fail("{} is damaged ({}); restore it, or remove the store and index again", file, message);
    }
    throw Error(file + ": " + message, code == SQLITE_BUSY ? Exit::incomplete : Exit::fatal);
}

// No exception may pass through SQLite.
void call_function(sqlite3_context* context, int /*count*/, sqlite3_value** arguments) {
    const auto function = *static_cast<Database::Function*>(sqlite3_user_data(context));
    const auto* start = static_cast<const char*>(sqlite3_value_blob(*arguments));
    try {
        const auto result = function({start, static_cast<size_t>(sqlite3_value_bytes(*arguments))});
        if (const auto* bytes = std::get_if<std::string>(&result)) {
            sqlite3_result_blob64(context, bytes->data(), bytes->size(), SQLITE_TRANSIENT);
        } else {
            sqlite3_result_int64(context, std::get<int64_t>(result));
        }
    } catch (const Damaged&) {
        sqlite3_result_error_code(context, SQLITE_CORRUPT);
    } catch (const std::exception& error) {
        sqlite3_result_error(context, error.what(), -1);
    }
}

}  // namespace

void Statement::bind(std::string_view text) {
    sqlite3_bind_text64(statement_.get(), ++parameter_, text.empty() ? "" : text.data(),
                        text.size(), SQLITE_STATIC, SQLITE_UTF8);
}

void Statement::bind(Blob blob) {
    sqlite3_bind_blob64(statement_.get(), ++parameter_,
                        blob.bytes.empty() ? nullptr : blob.bytes.data(), blob.bytes.size(),
                        SQLITE_STATIC);
}

bool Statement::step() {
    column_ = 0;
    const int result = sqlite3_step(statement_.get());
    if (result != SQLITE_ROW && result != SQLITE_DONE) {
        fail_in(sqlite3_db_handle(statement_.get()));
    }
    return result == SQLITE_ROW;
}

void Statement::read(std::string_view& bytes) {
    sqlite3_value* value = sqlite3_column_value(statement_.get(), column_++);
    const auto* start = static_cast<const char*>(sqlite3_value_blob(value));
    bytes = {start, static_cast<size_t>(sqlite3_value_bytes(value))};
}

Database::Database(const Path& file) {
    // Turn off memory statistics, which take a lock for each allocation. This can be done only
    // once.
    static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    std::ignore = configured;

    sqlite3* connection = nullptr;
    const Path path = std::filesystem::absolute(file);
    const bool sealed = is_sealed(path);
    const std::string name = sealed ? file_url(path.native()) + "?immutable=1" : path.native();
    const int flags = sealed ? SQLITE_OPEN_READONLY | SQLITE_OPEN_URI
                             : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
    const int result =
        sqlite3_open_v2(name.c_str(), &connection, flags | SQLITE_OPEN_NOMUTEX, nullptr);
    connection_.reset(connection);
    if (result != SQLITE_OK) {
        fail_with_errno(sqlite3_system_errno(connection), "cannot open " + file.string());
    }
    sqlite3_busy_timeout(connection, busy_milliseconds);
    // Keep the files of the write-ahead log, so that a user with only read permission can open the
    // database.
    int persist = 1;
    sqlite3_file_control(connection, "main", SQLITE_FCNTL_PERSIST_WAL, &persist);
}

void Database::define(const char* name, Function function) {
    if (sqlite3_create_function(connection_.get(), name, 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                                &functions_.emplace_back(function), call_function, nullptr,
                                nullptr) != SQLITE_OK) {
        fail_in(connection_.get());
    }
}

void Database::script(const std::string& sql) {
    if (sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) {
        fail_in(connection_.get());
    }
}

void Database::checkpoint() {
    sqlite3_wal_checkpoint(connection_.get(), nullptr);
}

sqlite3_stmt* Database::prepared(const char* sql) {
    auto& statement = statements_[sql];
    if (!statement) {
        sqlite3_stmt* made = nullptr;
        if (sqlite3_prepare_v3(connection_.get(), sql, -1, SQLITE_PREPARE_PERSISTENT, &made,
                               nullptr) != SQLITE_OK) {
            fail_in(connection_.get());
        }
        statement.reset(made);
    }
    return statement.get();
}

bool is_writable(const Path& folder) {
    return faccessat(AT_FDCWD, folder.c_str(), W_OK, AT_EACCESS) == 0;
}

}  // namespace ds
