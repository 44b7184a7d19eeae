// Decodes and encodes a record of many megabytes, with fewer copies of it in memory at once.
#pragma once

#include <functional>

#include "record/json.hpp"

namespace ds {

// Like RecordDecoder::decode_padded(), but releases the line's memory as soon as it is parsed. This
// destroys the line.
Record decode_and_discard(std::string_view line);

// Like encode(), but calls `drain` between the pieces of a long value. `drain` may empty `out`.
void encode_in_pieces(const Record& record, std::string& out, const std::function<void()>& drain);

}  // namespace ds
