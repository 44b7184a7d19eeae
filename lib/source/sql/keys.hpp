// Converts between the keys of rows and htdb: URLs. Every key has a URL, from which it can be
// recovered unchanged.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace ds {

// Returns the path's non-empty segments, decoded. They are $1 to $N in a query.
std::vector<std::string> segments_of(std::string_view url);

// Returns the URL for a value in a listing, or nothing if the value is a malformed URL. The value
// is either a URL, or a key beneath `base`, which ends with a slash. `room` is how many more
// segments a document's URL has. The key is split at slashes into that many segments, and the last
// segment keeps any further slashes.
std::optional<std::string> url_for_value(std::string_view base, std::string_view value,
                                         size_t room);

// Detects rows that cannot be documents of their own, because their keys are missing or repeated.
class KeyCheck {
public:
    // Returns false for an empty key.
    bool accepts(std::string_view key);
    std::vector<std::string> faults();

private:
    size_t missing_ = 0;
    std::vector<uint64_t> hashes_;
};
}  // namespace ds
