// Converts bytes to and from blobs. A blob is a one-byte tag followed by the bytes, which are
// compressed with zstd if they are long enough to gain from it.
#pragma once

#include <string>
#include <string_view>

namespace ds {

std::string to_blob(std::string_view bytes);
bool is_compressed(std::string_view blob);

// Returns the size of the original bytes, as the blob states it.
size_t original_size(std::string_view blob);

// Returns the original bytes, as a view into the blob or into `buffer`. Throws Damaged.
std::string_view from_blob(std::string_view blob, std::string& buffer);

}  // namespace ds
