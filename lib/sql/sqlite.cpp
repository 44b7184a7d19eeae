#include <sqlite3.h>

#include <cmath>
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
        // A column without a declared type converts nothing, and a URL does not tell its key's
        // type.
        for (const Typing typing :
             {Typing::as_written, Typing::number, Typing::text, Typing::blob}) {
            const Owner<sqlite3_stmt, sqlite3_reset> statement(prepared.statement.get());
            for (size_t i = 0; i < values.size(); ++i) {
                const Typing written = query.parameters[i].bare ? Typing::number : Typing::text;
                bind(statement.get(), static_cast<int>(i + 1), values[i],
                     typing == Typing::as_written ? written : typing);
            }
            if (deliver(statement.get(), prepared.names, visit) || values.empty()) {
                return;
            }
        }
    }

    void rest() override { sqlite3_exec(handle_.get(), "COMMIT", nullptr, nullptr, nullptr); }

private:
    enum class Typing { as_written, number, text, blob };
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

    static void bind(sqlite3_stmt* statement, int place, const std::string& value, Typing typing) {
        const auto whole = typing == Typing::number ? to_number<int64_t>(value) : std::nullopt;
        const auto real =
            typing == Typing::number && !whole ? to_number<double>(value) : std::nullopt;
        if (whole && std::to_string(*whole) == value) {
            sqlite3_bind_int64(statement, place, *whole);
        } else if (real && std::isfinite(*real) && fmt::format("{}", *real) == value) {
            sqlite3_bind_double(statement, place, *real);
        } else if (typing == Typing::blob) {
            sqlite3_bind_blob64(statement, place, value.data(), value.size(), SQLITE_STATIC);
        } else {
            sqlite3_bind_text64(statement, place, value.data(), value.size(), SQLITE_STATIC,
                                SQLITE_UTF8);
        }
    }

    // False if there was no row.
    bool deliver(sqlite3_stmt* statement, const std::vector<std::string>& names,
                 const Visit& visit) {
        std::vector<std::optional<std::string_view>> row(names.size());
        bool any = false;
        for (; step(statement); any = true) {
            for (int column = 0; std::optional<std::string_view> & value : row) {
                value = column_text(statement, column++);
            }
            visit({names, row});
        }
        return any;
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
            const char* rest = nullptr;
            if (sqlite3_prepare_v2(handle_.get(), text.c_str(), -1, &statement, &rest) !=
                SQLITE_OK) {
                fail_here();
            }
            prepared.statement.reset(statement);
            if (!trim(rest).empty() && is_alpha(trim(rest).front())) {
                throw SqlError("give one statement, not several", SqlError::Cause::query);
            }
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
