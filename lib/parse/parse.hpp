// Turns a record's body into fields and links, with the parser for its media type.
#pragma once

#include "config/config.hpp"
#include "record/record.hpp"

namespace ds {

// It rises whenever the same body would give other fields, which makes a run read all again.
constexpr uint32_t parser_version = 1;

// Whether parse_record() would change the record.
bool needs_parsing(const Record& record, const Config& config);

// Removes the body. A body that cannot be read leaves a reason on the record, never an exception.
// The record has a type if it has a body.
void parse_record(Record& record, const Config& config, const SourceSettings& settings);

}  // namespace ds
