// Describes how a ledger of format 1, which ds 0.1.0 wrote, differs from the present format.
#pragma once

#include "ledger/migration.hpp"

namespace ds {

std::span<const TableChange> changes_since_format_1();

// Defines the SQL functions that changes_since_format_1() uses.
void define_format_1_functions(Database& database);

// Format 1 stores only a source's whole name. Its indexes show the name's last word as the subject.
std::string subject_in_format_1(std::string_view source_name);

}  // namespace ds
