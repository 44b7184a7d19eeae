// Formats that are text already. `text` is valid UTF-8.
#pragma once

#include "extract/content.hpp"

namespace ds {

Content extract_plain(std::string_view text);

// Also finds the title and the headings.
Content extract_markdown(std::string_view text);

// Its keys and values, without their escapes.
Content extract_json(std::string_view text);

}  // namespace ds
