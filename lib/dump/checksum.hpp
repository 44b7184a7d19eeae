// Computes the checksums of a dump. They cover the JSON values and not their formatting, so a dump
// may pass through jq.
#pragma once

#include <simdjson.h>

#include <optional>
#include <string>

namespace ds {

// Follows the lines of one dump, as it is written or read.
class DumpChecksums {
public:
    // Adds the "check" key to the buffer's last line, which begins at `start`.
    void add_to(std::string& buffer, size_t start);

    enum class Verdict { intact, damaged, unchecked };
    // The line must be padded, as the lines of a LineReader are. A line that is not a JSON object,
    // or has no checksum, is `unchecked`.
    Verdict verify(std::string_view line);

    // Returns a checksum of all the lines so far and of their order.
    std::string sequence() const;
    void restart() { sequence_ = 0; }

private:
    std::string take(simdjson::dom::object line);

    simdjson::dom::parser parser_;
    uint64_t sequence_ = 0;
};

}  // namespace ds
