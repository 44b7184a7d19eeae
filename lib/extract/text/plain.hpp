// Extracts content from formats that are already text. `text` must be valid UTF-8.
#pragma once

#include "extract/content.hpp"

namespace ds {

Content extract_plain(std::string_view text);

// Extracts the title and the headings as well as the text.
Content extract_markdown(std::string_view text);

// Extracts the keys and the values, with their escapes decoded.
Content extract_json(std::string_view text);

}  // namespace ds
