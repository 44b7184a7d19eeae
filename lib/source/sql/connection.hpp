// A read-only connection to a database, which streams its rows as text.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "base/time.hpp"
#include "source/sql/template.hpp"

namespace ds {

// The column that holds a document's date.
constexpr std::string_view date_column = "last_mod_time";

// Valid during the call that it is given to.
struct Row {
    std::span<const std::string> names;
    std::span<const std::optional<std::string_view>> values;
};

// Its exit code is for a query that is wrong, or else for trouble that may pass.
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

    // `values` has one for each parameter. Throws SqlError, perhaps after some rows; the
    // connection is then of no further use.
    virtual void run(const SqlQuery& query, std::span<const std::string> values,
                     const Visit& visit) = 0;
};

struct Patience {
    Seconds connecting;
    Seconds silence;
};

// All throw SqlError.
std::unique_ptr<Connection> connect(const DatabaseAddress& address, Patience patience);
std::unique_ptr<Connection> connect_sqlite(const DatabaseAddress& address, Patience patience);
std::unique_ptr<Connection> connect_postgres(const DatabaseAddress& address, Patience patience);
std::unique_ptr<Connection> connect_mysql(const DatabaseAddress& address, Patience patience);

}  // namespace ds
