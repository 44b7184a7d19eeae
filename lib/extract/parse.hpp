// Turns a record's body into fields and links.
#pragma once

#include "config/config.hpp"
#include "record/record.hpp"

namespace ds {

// Whether parse_record() would change the record.
bool needs_parsing(const Record& record, const Config& config);

// Whether that may take long enough to be worth a thread.
bool is_slow_to_parse(const Record& record, const Config& config);

// Removes the body. A body that cannot be read leaves a reason on the record, never an exception.
// The record has a type if it has a body. The result is the messages of an mbox, as its parts.
std::vector<Record> parse_record(Record& record, const Config& config,
                                 const SourceSettings& settings);

}  // namespace ds
