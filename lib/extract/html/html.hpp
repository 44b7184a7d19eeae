// The text, sections and links of an HTML page.
#pragma once

#include <optional>
#include <string_view>

#include "extract/content.hpp"
#include "text/charset.hpp"

namespace ds {

// `text` is valid UTF-8.
Content extract_html(std::string_view text);

// The same for XHTML, where <script/> and <title/> are complete elements.
Content extract_xhtml(std::string_view text);

// The charset that a meta element, or else an XML declaration, names.
std::optional<Charset> declared_html_charset(std::string_view bytes);

}  // namespace ds
