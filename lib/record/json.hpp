// Converts records to and from lines of JSON. Decoding and encoding again loses no key.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "base/json_writer.hpp"
#include "record/record.hpp"

namespace ds {

// One line or record is unusable; the others are not affected.
class BadRecord : public Error {
public:
    using Error::Error;
};

bool is_valid_utf8(std::string_view bytes);

// Parses rights that come as one text, as from a database: JSON, an array of PostgreSQL, or a plain
// list of entries. Returns nothing if the text is malformed.
std::optional<Gates> parse_access(std::string_view text);

class RecordDecoder {
public:
    RecordDecoder();
    ~RecordDecoder();

    // Both functions throw BadRecord. decode_padded() avoids a copy, but needs a line from a
    // LineReader.
    Record decode(std::string_view line);
    Record decode_padded(std::string_view line);

private:
    struct Parser;
    std::unique_ptr<Parser> parser_;
};

// Appends the record, without a line end.
void encode(const Record& record, std::string& out);

}  // namespace ds
