#include "source/sql/sqlite_queries.hpp"

#include <cmath>

namespace ds {
namespace {

constexpr int steps_between_checks = 1000;

enum class Typing { as_written, number, text, blob };

std::string_view text_of(sqlite3_value* value) {
    const auto* start = static_cast<const char*>(sqlite3_value_blob(value));
    return {start, static_cast<size_t>(sqlite3_value_bytes(value))};
}

// Implements CONCAT(), which queries written for MySQL use. SQLite has it only from version 3.44.
void concat(sqlite3_context* context, int count, sqlite3_value** values) {
    std::string text;
    for (sqlite3_value* value : std::span(values, static_cast<size_t>(count))) {
        text += text_of(value);
    }
    sqlite3_result_text64(context, text.data(), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
}

void bind_value(sqlite3_stmt* statement, int place, const std::string& value, Typing typing) {
    const auto whole = typing == Typing::number ? to_number<int64_t>(value) : std::nullopt;
    const auto real = typing == Typing::number && !whole ? to_number<double>(value) : std::nullopt;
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

}  // namespace

SqliteQueries::SqliteQueries(sqlite3* handle, std::string name, Seconds silence)
    : handle_(handle), name_(std::move(name)), silence_(silence) {
    sqlite3_progress_handler(
        handle, steps_between_checks,
        [](void* self) { return static_cast<SqliteQueries*>(self)->must_stop() ? 1 : 0; }, this);
    sqlite3_create_function(handle, "concat", -1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, nullptr,
                            concat, nullptr, nullptr);
}

SqliteQueries::~SqliteQueries() {
    sqlite3_progress_handler(handle_, 0, nullptr, nullptr);
}

bool SqliteQueries::run(const SqlQuery& query, std::span<const std::string> values,
                        const Connection::Visit& visit, Clock::duration limit) {
    progress_ = {};
    Prepared& prepared = prepare(query.text);
    progress_ = {.limit = limit};
    // Try each type until a row matches. SQLite does not convert a value to compare it with a
    // column that has no declared type, and a URL does not show the type of its key.
    for (const Typing typing : {Typing::as_written, Typing::number, Typing::text, Typing::blob}) {
        const Owner<sqlite3_stmt, sqlite3_reset> statement(prepared.statement.get());
        for (size_t i = 0; i < values.size(); ++i) {
            const Typing written = query.parameters[i].bare ? Typing::number : Typing::text;
            bind_value(statement.get(), static_cast<int>(i + 1), values[i],
                       typing == Typing::as_written ? written : typing);
        }
        if (deliver(statement.get(), prepared.names, visit) || values.empty() ||
            progress_.given_up) {
            break;
        }
    }
    return !std::exchange(progress_, {}).given_up;
}

bool SqliteQueries::must_stop() {
    const Clock::time_point time = Clock::now();
    progress_.query_since = progress_.query_since.value_or(time);
    progress_.row_since = progress_.row_since.value_or(time);
    progress_.given_up = time - *progress_.query_since > progress_.limit;
    return progress_.given_up || time - *progress_.row_since > silence_;
}

SqliteQueries::Prepared& SqliteQueries::prepare(const std::string& text) {
    Prepared& prepared = prepared_[text];
    if (!prepared.statement) {
        sqlite3_stmt* statement = nullptr;
        const char* rest = nullptr;
        if (sqlite3_prepare_v2(handle_, text.c_str(), -1, &statement, &rest) != SQLITE_OK) {
            fail_here();
        }
        prepared.statement.reset(statement);
        if (!trim(rest).empty() && is_alpha(trim(rest).front())) {
            throw SqlError("the query has several statements; give only one",
                           SqlError::Cause::query);
        }
        for (int column = 0; column < sqlite3_column_count(statement); ++column) {
            prepared.names.emplace_back(sqlite3_column_name(statement, column));
        }
    }
    if (prepared.names.empty()) {
        throw SqlError(
            "the query returns no columns; use a SELECT, because the connection is read-only",
            SqlError::Cause::query);
    }
    return prepared;
}

// Passes each row to `visit`. Returns false if there was no row.
bool SqliteQueries::deliver(sqlite3_stmt* statement, const std::vector<std::string>& names,
                            const Connection::Visit& visit) {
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

bool SqliteQueries::step(sqlite3_stmt* statement) {
    progress_.row_since.reset();
    const int result = sqlite3_step(statement);
    if (result != SQLITE_ROW && result != SQLITE_DONE && !progress_.given_up) {
        fail_here();
    }
    progress_.delivering = true;
    return result == SQLITE_ROW;
}

// SQLite's own text for a real number has only 15 digits.
std::optional<std::string_view> SqliteQueries::column_text(sqlite3_stmt* statement, int column) {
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

[[noreturn]] void SqliteQueries::fail_here() const {
    const int code = sqlite3_errcode(handle_);
    const bool wrong = code == SQLITE_ERROR || code == SQLITE_READONLY;
    const std::string message = code == SQLITE_INTERRUPT
                                    ? "the query returned no row within DocTimeOut"
                                    : sqlite3_errmsg(handle_);
    throw SqlError(name_ + ": " + message, wrong && !progress_.delivering
                                               ? SqlError::Cause::query
                                               : SqlError::Cause::trouble);
}

}  // namespace ds
