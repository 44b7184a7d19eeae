#include <sqlite3.h>

#include "base/owner.hpp"
#include "base/strings.hpp"
#include "sql/connection.hpp"

namespace ds {
namespace {

using namespace std::chrono_literals;

// Locking for each query would cost more than the query, but writers must not wait long.
constexpr auto longest_transaction = 50ms;
constexpr int steps_between_checks = 100'000;

std::string_view text_of(sqlite3_value* value) {
    const auto* start = static_cast<const char*>(sqlite3_value_blob(value));
    return {start, static_cast<size_t>(sqlite3_value_bytes(value))};
}

// Queries that were written for MySQL use it, and SQLite has it only from 3.44 on.
void concat(sqlite3_context* context, int count, sqlite3_value** values) {
    std::string text;
    for (sqlite3_value* value : std::span(values, static_cast<size_t>(count))) {
        text += text_of(value);
    }
    sqlite3_result_text64(context, text.data(), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
}

class SqliteConnection : public Connection {
public:
    SqliteConnection(const DatabaseAddress& address, Patience patience)
        : file_(address.name), silence_(patience.silence) {
        sqlite3* handle = nullptr;
        const int result = sqlite3_open_v2(file_.c_str(), &handle,
                                           SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, nullptr);
        handle_.reset(handle);
        if (result != SQLITE_OK) {
            fail_here();
        }
        sqlite3_busy_timeout(handle,
                             static_cast<int>(std::min(patience.connecting, Seconds(24h)) / 1ms));
        sqlite3_progress_handler(handle, steps_between_checks, is_overdue, this);
        sqlite3_create_function(handle, "concat", -1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, nullptr,
                                concat, nullptr, nullptr);
    }

    void run(const SqlQuery& query, std::span<const std::string> values,
             const Visit& visit) override {
        begin();
        Prepared& prepared = prepare(query.text);
        const Owner<sqlite3_stmt, sqlite3_reset> statement(prepared.statement.get());
        for (size_t i = 0; i < values.size(); ++i) {
            bind(statement.get(), static_cast<int>(i + 1), values[i], query.parameters[i].bare);
        }
        std::vector<std::optional<std::string_view>> row(prepared.names.size());
        while (step(statement.get())) {
            for (int column = 0; std::optional<std::string_view> & value : row) {
                value = column_text(statement.get(), column++);
            }
            visit({prepared.names, row});
        }
    }

    void rest() override { sqlite3_exec(handle_.get(), "COMMIT", nullptr, nullptr, nullptr); }

private:
    struct Prepared {
        Owner<sqlite3_stmt, sqlite3_finalize> statement;
        std::vector<std::string> names;
    };

    // The clock starts at a step's first check, which spares quick steps from reading it.
    static int is_overdue(void* connection) {
        auto& self = *static_cast<SqliteConnection*>(connection);
        self.slow_since_ = self.slow_since_.value_or(Clock::now());
        return Clock::now() - *self.slow_since_ > self.silence_ ? 1 : 0;
    }

    // A number that stood bare in the query would have been one, and text never equals it.
    static void bind(sqlite3_stmt* statement, int place, const std::string& value, bool bare) {
        if (const auto number = to_number<int64_t>(value);
            bare && number && std::to_string(*number) == value) {
            sqlite3_bind_int64(statement, place, *number);
        } else {
            sqlite3_bind_text64(statement, place, value.data(), value.size(), SQLITE_STATIC,
                                SQLITE_UTF8);
        }
    }

    // SQLite's own text for a real number has only 15 digits.
    std::optional<std::string_view> column_text(sqlite3_stmt* statement, int column) {
        const int type = sqlite3_column_type(statement, column);
        if (type == SQLITE_NULL) {
            return std::nullopt;
        }
        if (type == SQLITE_FLOAT) {
            return reals_[column] = fmt::format("{}", sqlite3_column_double(statement, column));
        }
        if (type == SQLITE_TEXT) {
            sqlite3_column_text(statement, column);  // converts from UTF-16
        }
        return text_of(sqlite3_column_value(statement, column));
    }

    [[noreturn]] void fail_here() const {
        const int code = sqlite3_errcode(handle_.get());
        const bool wrong = code == SQLITE_ERROR || code == SQLITE_READONLY;
        const std::string message =
            code == SQLITE_INTERRUPT ? "no row within DocTimeOut" : sqlite3_errmsg(handle_.get());
        throw SqlError(file_ + ": " + message,
                       wrong && !delivering_ ? SqlError::Cause::query : SqlError::Cause::trouble);
    }

    void begin() {
        delivering_ = false;
        if (Clock::now() - began_ > longest_transaction) {
            rest();
        }
        if (sqlite3_get_autocommit(handle_.get()) != 0) {
            sqlite3_exec(handle_.get(), "BEGIN", nullptr, nullptr, nullptr);
            began_ = Clock::now();
        }
    }

    Prepared& prepare(const std::string& text) {
        Prepared& prepared = prepared_[text];
        if (!prepared.statement) {
            sqlite3_stmt* statement = nullptr;
            if (sqlite3_prepare_v2(handle_.get(), text.c_str(), -1, &statement, nullptr) !=
                SQLITE_OK) {
                fail_here();
            }
            prepared.statement.reset(statement);
            for (int column = 0; column < sqlite3_column_count(statement); ++column) {
                prepared.names.emplace_back(sqlite3_column_name(statement, column));
            }
        }
        if (prepared.names.empty()) {
            throw SqlError("the query returns no columns, and the connection is read-only",
                           SqlError::Cause::query);
        }
        return prepared;
    }

    bool step(sqlite3_stmt* statement) {
        slow_since_.reset();
        const int result = sqlite3_step(statement);
        if (result != SQLITE_ROW && result != SQLITE_DONE) {
            fail_here();
        }
        delivering_ = true;
        return result == SQLITE_ROW;
    }

    std::string file_;
    Seconds silence_;
    Owner<sqlite3, sqlite3_close> handle_;
    StringMap<Prepared> prepared_;
    std::map<int, std::string> reals_;
    Clock::time_point began_;
    std::optional<Clock::time_point> slow_since_;
    bool delivering_ = false;
};

}  // namespace

std::unique_ptr<Connection> connect_sqlite(const DatabaseAddress& address, Patience patience) {
    return std::make_unique<SqliteConnection>(address, patience);
}

}  // namespace ds
