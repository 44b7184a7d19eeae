// Blobs: bytes behind a one-byte tag, compressed with zstd where they are long enough to gain.
#pragma once

#include <string>
#include <string_view>

namespace ds {

std::string to_blob(std::string_view bytes);
bool is_compressed(std::string_view blob);

// The original bytes, which lie either in the blob itself or in `buffer`. Throws Damaged.
std::string_view from_blob(std::string_view blob, std::string& buffer);

}  // namespace ds
