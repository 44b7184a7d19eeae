// Opens read-only connections to databases, which stream their rows as text.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "base/time.hpp"
#include "source/sql/template.hpp"

namespace ds {

// The column that holds a document's date.
constexpr std::string_view date_column = "last_mod_time";

// A Row is valid only during the call that receives it.
struct Row {
    std::span<const std::string> names;
    std::span<const std::optional<std::string_view>> values;
};

// The exit status is 2 if the query is wrong, and 75 for trouble that may be temporary.
class SqlError : public Error {
public:
    enum class Cause { query, trouble };

    SqlError(std::string_view message, Cause cause);
};

class Connection {
public:
    using Visit = std::function<void(const Row&)>;

    Connection() = default;
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    virtual ~Connection() = default;

    // Calls `visit` for each row. `values` has one value for each parameter. Throws SqlError,
    // perhaps after some rows; the connection cannot be used after that.
    virtual void run(const SqlQuery& query, std::span<const std::string> values,
                     const Visit& visit) = 0;
};

struct Patience {
    Seconds connecting;
    Seconds silence;
};

// All of these functions throw SqlError if they cannot connect.
std::unique_ptr<Connection> connect(const DatabaseAddress& address, Patience patience);
std::unique_ptr<Connection> connect_sqlite(const DatabaseAddress& address, Patience patience);
std::unique_ptr<Connection> connect_postgres(const DatabaseAddress& address, Patience patience);
std::unique_ptr<Connection> connect_mysql(const DatabaseAddress& address, Patience patience);

}  // namespace ds
