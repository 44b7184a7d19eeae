// Unpacks gzip, up to a limit.
#pragma once

#include <string>
#include <string_view>

namespace ds {

inline bool is_gzip(std::string_view bytes) {
    return bytes.starts_with("\x1F\x8B");
}

// Throws if the data is damaged or unpacks to more than `limit` bytes.
std::string gunzip(std::string_view bytes, size_t limit);

}  // namespace ds
