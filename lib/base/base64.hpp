// Encodes and decodes Base64 as defined in RFC 4648.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ds {

void append_base64(std::string& out, std::string_view bytes);

// Returns nothing if the text is not Base64. Line breaks are allowed and padding is optional.
std::optional<std::string> decode_base64(std::string_view text);

}  // namespace ds
