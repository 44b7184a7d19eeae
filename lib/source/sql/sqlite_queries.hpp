// Runs queries on an open SQLite database.
#pragma once

#include <sqlite3.h>

#include "base/owner.hpp"
#include "base/strings.hpp"
#include "source/sql/connection.hpp"

namespace ds {

class SqliteQueries {
public:
    // `handle` must outlive this object. `name` appears in messages, and `silence` limits the wait
    // for each row.
    SqliteQueries(sqlite3* handle, std::string name, Seconds silence);
    SqliteQueries(const SqliteQueries&) = delete;
    SqliteQueries& operator=(const SqliteQueries&) = delete;
    ~SqliteQueries();

    // Returns false if the query was stopped because it ran longer than `limit`. Throws SqlError.
    bool run(const SqlQuery& query, std::span<const std::string> values,
             const Connection::Visit& visit, Clock::duration limit = Clock::duration::max());

private:
    struct Prepared {
        Owner<sqlite3_stmt, sqlite3_finalize> statement;
        std::vector<std::string> names;
    };

    bool must_stop();
    Prepared& prepare(const std::string& text);
    bool deliver(sqlite3_stmt* statement, const std::vector<std::string>& names,
                 const Connection::Visit& visit);
    bool step(sqlite3_stmt* statement);
    std::optional<std::string_view> column_text(sqlite3_stmt* statement, int column);
    [[noreturn]] void fail_here() const;

    // Timing starts at the first call of must_stop(), so that quick queries never read the clock.
    struct Progress {
        Clock::duration limit = Clock::duration::max();
        std::optional<Clock::time_point> query_since;
        std::optional<Clock::time_point> row_since;
        bool given_up = false;
        bool delivering = false;
    };

    sqlite3* handle_;
    std::string name_;
    Seconds silence_;
    StringMap<Prepared> prepared_;
    std::map<int, std::string> reals_;
    Progress progress_;
};

}  // namespace ds
