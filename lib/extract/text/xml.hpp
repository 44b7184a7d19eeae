// Sitemaps, their indexes, RSS and Atom feeds, and any other XML as text.
#pragma once

#include <optional>
#include <string_view>

#include "extract/content.hpp"

namespace ds {

std::optional<Charset> declared_xml_charset(std::string_view bytes);

// `text` is valid UTF-8. A malformed sitemap or feed throws BrokenListing.
Content extract_xml(std::string_view text);

// A sitemap in XML, or as plain text with one URL a line. Throws BrokenListing if it is neither.
Content extract_sitemap(std::string_view text);

}  // namespace ds
