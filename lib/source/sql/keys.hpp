// Between the keys of rows and htdb: URLs. Any key has a URL, and comes back from it unchanged.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace ds {

// The path's non-empty segments, decoded: $1 to $N.
std::vector<std::string> segments_of(std::string_view url);

// What a listing's value stands for: a URL as it is, or a key beneath `base`, which ends with a
// slash. `room` is how many more segments a document's URL has. Slashes part the key into that
// many, and any others belong to it. Nothing if it is a malformed URL.
std::optional<std::string> url_for_value(std::string_view base, std::string_view value,
                                         size_t room);

// Notices the rows of a query that cannot each be a document.
class KeyCheck {
public:
    // False for an empty key.
    bool accepts(std::string_view key);
    std::vector<std::string> faults();

private:
    size_t missing_ = 0;
    std::vector<uint64_t> hashes_;
};
}  // namespace ds
