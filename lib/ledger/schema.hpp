// Defines the tables of a ledger in the present format.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace ds {

constexpr int64_t ledger_application_id = 0x64736C67;  // "dslg"
constexpr int64_t ledger_format = 3;

struct Table {
    std::string_view name;
    std::string definition;  // what follows the name in CREATE TABLE
};

std::span<const Table> ledger_tables();

// Returns the statements that make every index and trigger that is missing.
std::string_view ledger_indexes();

// Returns the statements that make an empty ledger.
std::string ledger_schema(uint64_t id);

}  // namespace ds
