// The tables of a new ledger.
#pragma once

#include <cstdint>
#include <string>

namespace ds {

constexpr int64_t ledger_application_id = 0x64736C67;  // "dslg"

std::string ledger_schema(uint64_t id);

}  // namespace ds
