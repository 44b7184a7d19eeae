// Turns a database row into a document.
#pragma once

#include "config/config.hpp"
#include "record/record.hpp"
#include "source/sql/connection.hpp"

namespace ds {

// Adds the row to the record. A row that starts with a status line is read as an HTTP response,
// which may span several columns. In any other row, each column is a section.
void add_row(Record& record, const Row& row, const Config& config, const SourceSettings& settings);

// Returns the value of the column `url`, which is not a section. Throws SqlError if there is no
// such column.
std::optional<std::string_view> url_column(const Row& row);

// Adds the columns as sections, even if the row looks like an HTTP response. Streamed rows are
// always read this way.
void add_sections(Record& record, const Row& row, const Config& config,
                  const SourceSettings& settings);

}  // namespace ds
