// Turns a record's body into fields and links.
#pragma once

#include "config/config.hpp"
#include "record/record.hpp"

namespace ds {

// Whether parse_record() would change the record.
bool needs_parsing(const Record& record, const Config& config);

// Whether parsing the record may take long enough to be worth a thread.
bool is_slow_to_parse(const Record& record, const Config& config);

// Replaces the record's body by fields and links. If the body cannot be read, sets a reason on the
// record and does not throw. A record with a body must have a type. Returns the parts of the body,
// such as the messages of an mbox, as records.
std::vector<Record> parse_record(Record& record, const Config& config,
                                 const SourceSettings& settings);

}  // namespace ds
