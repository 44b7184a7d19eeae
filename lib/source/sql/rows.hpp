// Makes a document of a row.
#pragma once

#include "config/config.hpp"
#include "record/record.hpp"
#include "source/sql/connection.hpp"

namespace ds {

// The row is an HTTP response, in one column or several, or else its columns are sections.
void add_row(Record& record, const Row& row, const Config& config, const SourceSettings& settings);

// The value of the column `url`, which is not a section. Throws SqlError if there is none.
std::optional<std::string_view> url_column(const Row& row);

// A streamed row, whose columns are always sections.
void add_sections(Record& record, const Row& row, const Config& config,
                  const SourceSettings& settings);

}  // namespace ds
