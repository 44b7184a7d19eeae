// Opens the S/MIME form in which a signature encloses the text that it signs.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ds {

// Returns nothing unless the bytes are signed data. The signature is not checked.
std::optional<std::string> signed_content(std::string_view bytes);

}  // namespace ds
