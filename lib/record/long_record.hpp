// Decodes and encodes a record of many megabytes, with fewer copies of it in memory at once.
#pragma once

#include <functional>

#include "record/json.hpp"

namespace ds {

// Like RecordDecoder::decode_padded(), but the line's memory is given back as soon as it is read,
// which destroys the line.
Record decode_and_discard(std::string_view line);

// Like encode(). Within a long value it calls `drain` now and then, which may empty `out`.
void encode_in_pieces(const Record& record, std::string& out, const std::function<void()>& drain);

}  // namespace ds
