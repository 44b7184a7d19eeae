// Parses the address of a database: type://user:password@host:port/name/?option=value.
#pragma once

#include <map>

#include "config/secret.hpp"

namespace ds {

enum class Dialect { sqlite, postgres, mysql };

// How a MySQL connection is protected. For PostgreSQL, libpq reads the options itself.
enum class TlsMode { none, if_offered, required, verified };

struct DatabaseAddress {
    Dialect dialect = Dialect::sqlite;
    std::string user;
    std::string password;
    std::string host;
    std::optional<uint16_t> port;
    std::string name;                            // for SQLite, the file's path
    std::map<std::string, std::string> options;  // by lower-case name; all valid for the dialect
    TlsMode tls = TlsMode::none;
};

// Throws if the address is invalid. The message never quotes the address, which may hold a
// password.
DatabaseAddress parse_database_address(const Secret& address);

}  // namespace ds
