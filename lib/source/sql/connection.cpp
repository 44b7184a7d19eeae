#include "source/sql/connection.hpp"

#include "text/text_builder.hpp"

namespace ds {

SqlError::SqlError(std::string_view message, Cause cause)
    : Error(collapse_spaces(message), cause == Cause::query ? Exit::fatal : Exit::incomplete) {}

std::unique_ptr<Connection> connect(const DatabaseAddress& address, Patience patience) {
    if (address.dialect == Dialect::sqlite) {
        return connect_sqlite(address, patience);
    }
    return address.dialect == Dialect::postgres ? connect_postgres(address, patience)
                                                : connect_mysql(address, patience);
}

}  // namespace ds
