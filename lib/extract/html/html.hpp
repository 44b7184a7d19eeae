// Extracts the text, sections and links of an HTML page.
#pragma once

#include <optional>
#include <string_view>

#include "extract/content.hpp"
#include "text/charset.hpp"

namespace ds {

// `text` must be valid UTF-8.
Content extract_html(std::string_view text);

// Like extract_html(), but <script/> and <title/> are complete elements.
Content extract_xhtml(std::string_view text);

// Returns the charset that a meta element names, or else the one in the XML declaration.
std::optional<Charset> declared_html_charset(std::string_view bytes);

}  // namespace ds
