// Wraps SQLite, with typed parameters and columns. Every failure throws an Error that names the
// file.
#pragma once

#include <sqlite3.h>

#include <deque>
#include <optional>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#include "base/file.hpp"
#include "base/owner.hpp"
#include "base/time.hpp"

namespace ds {

// Bytes that are not text. An empty blob is stored as NULL.
struct Blob {
    std::string_view bytes;
};

// One execution of a statement. Bound values must outlive it, and only one execution of a statement
// may exist at a time.
class Statement {
public:
    explicit Statement(sqlite3_stmt* statement) : statement_(statement) {}

    // Each call binds the next parameter.
    void bind(std::string_view text);
    void bind(Blob blob);
    void bind(Time time) { bind(to_unix(time)); }

    template <class Number>
        requires std::is_integral_v<Number> || std::is_enum_v<Number>
    void bind(Number number) {
        sqlite3_bind_int64(statement_.get(), ++parameter_, static_cast<int64_t>(number));
    }

    template <class Value>
    void bind(const std::optional<Value>& value) {
        if (value) {
            bind(*value);
        } else {
            sqlite3_bind_null(statement_.get(), ++parameter_);
        }
    }

    // Moves to the next row. Returns false if there is none.
    bool step();

    // Each call reads the next column. A view is valid until the next step().
    void read(std::string_view& bytes);
    void read(std::string& text) { text = take<std::string_view>(); }
    void read(Time& time) { time = from_unix(take<int64_t>()); }

    template <class Number>
        requires std::is_integral_v<Number> || std::is_enum_v<Number>
    void read(Number& number) {
        number = static_cast<Number>(sqlite3_column_int64(statement_.get(), column_++));
    }

    template <class Value>
    void read(std::optional<Value>& value) {
        if (sqlite3_column_type(statement_.get(), column_) == SQLITE_NULL) {
            ++column_;
            value.reset();
        } else {
            read(value.emplace());
        }
    }

    void skip() { ++column_; }

    template <class Value>
    Value take() {
        Value value{};
        read(value);
        return value;
    }

private:
    Owner<sqlite3_stmt, sqlite3_reset> statement_;
    int parameter_ = 0;
    int column_ = 0;
};

template <class... Values>
void read_all(Statement& row, Values&... values) {
    (row.read(values), ...);
}

template <class Value>
std::vector<Value> first_column(Statement rows) {
    std::vector<Value> values;
    while (rows.step()) {
        values.push_back(rows.take<Value>());
    }
    return values;
}

class Database {
public:
    explicit Database(const Path& file);

    // Statements are prepared once and cached by the address of their text, so `sql` must have
    // static lifetime.
    template <class... Args>
    Statement query(const char* sql, const Args&... args) {
        Statement statement(prepared(sql));
        (statement.bind(args), ...);
        return statement;
    }

    template <class... Args>
    void run(const char* sql, const Args&... args) {
        query(sql, args...).step();
    }

    // Returns the first column of the first row, or a default value if there is no row.
    template <class Value, class... Args>
    Value value(const char* sql, const Args&... args) {
        Statement statement = query(sql, args...);
        return statement.step() ? statement.take<Value>() : Value{};
    }

    // Adds an SQL function of one argument. A string that it returns becomes a blob.
    using FunctionResult = std::variant<int64_t, std::string>;
    using Function = FunctionResult (*)(std::string_view argument);
    void define(const char* name, Function function);

    // Runs several statements, and does not keep them prepared.
    void script(const std::string& sql);
    // Moves as much as possible from the write-ahead log to the main file. The rest is safe in the
    // log.
    void checkpoint();

    int64_t last_id() const { return sqlite3_last_insert_rowid(connection_.get()); }
    bool in_transaction() const { return sqlite3_get_autocommit(connection_.get()) == 0; }

private:
    sqlite3_stmt* prepared(const char* sql);

    std::deque<Function> functions_;  // a deque, because SQLite keeps their addresses
    Owner<sqlite3, sqlite3_close> connection_;
    std::unordered_map<const char*, Owner<sqlite3_stmt, sqlite3_finalize>> statements_;
};

bool is_writable(const Path& folder);

}  // namespace ds
