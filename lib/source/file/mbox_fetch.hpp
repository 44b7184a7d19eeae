// Reads an mbox that is too large for one record, a message at a time.
#pragma once

#include <functional>

#include "record/record.hpp"

namespace ds {

// Emits the file's messages, each cut at `limit` bytes, and makes the record their listing. Returns
// false and sets errno if the file could not be read to its end.
bool fetch_mbox(Record& record, int file, size_t limit,
                const std::function<void(const Record&)>& emit);

}  // namespace ds
