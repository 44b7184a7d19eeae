// How a ledger of format 1, which ds 0.1.0 wrote, differs from one of the present format.
#pragma once

#include "ledger/migration.hpp"

namespace ds {

std::span<const TableChange> changes_since_format_1();

// Gives the connection the SQL functions that those changes call.
void define_format_1_functions(Database& database);

// Format 1 stores only a source's whole name, and its indexes show the name's last word.
std::string subject_in_format_1(std::string_view source_name);

}  // namespace ds
