// Extracts the links of sitemaps, sitemap indexes, RSS and Atom feeds, and the text of other XML.
#pragma once

#include <optional>
#include <string_view>

#include "extract/content.hpp"

namespace ds {

std::optional<Charset> declared_xml_charset(std::string_view bytes);

// `text` must be valid UTF-8. Throws BrokenListing for a malformed sitemap or feed.
Content extract_xml(std::string_view text);

// Extracts the title, the description and the text that a drawing shows. Throws Unreadable.
Content extract_svg(std::string_view text);

// Reads a sitemap in XML, or in plain text with one URL on each line. Throws BrokenListing if the
// text is neither.
Content extract_sitemap(std::string_view text);

}  // namespace ds
