// The checksums of a dump. They are of the JSON values and not of their spelling, so a dump may
// pass through jq.
#pragma once

#include <simdjson.h>

#include <optional>
#include <string>

namespace ds {

// Follows the lines of one dump, as it is written or read.
class DumpChecksums {
public:
    // The line at `start`, the last in the buffer, gains its "check".
    void add_to(std::string& buffer, size_t start);

    enum class Verdict { intact, damaged, unchecked };
    // The line must be padded, as those of a LineReader are. One that is no JSON object is
    // unchecked.
    Verdict verify(std::string_view line);

    // Of all the lines so far, in their order.
    std::string sequence() const;
    void restart() { sequence_ = 0; }

private:
    std::string take(simdjson::dom::object line);

    simdjson::dom::parser parser_;
    uint64_t sequence_ = 0;
};

}  // namespace ds
