// The address of a database: type://user:password@host:port/name/?option=value.
#pragma once

#include <map>

#include "config/secret.hpp"

namespace ds {

enum class Dialect { sqlite, postgres, mysql };

struct DatabaseAddress {
    Dialect dialect = Dialect::sqlite;
    std::string user;
    std::string password;
    std::string host;
    std::optional<uint16_t> port;
    std::string name;                            // for SQLite, the file's path
    std::map<std::string, std::string> options;  // by lower-case name
};

// Throws, without repeating the address, which may hold a password.
DatabaseAddress parse_database_address(const Secret& address);

}  // namespace ds
