// Sitemaps, sitemap indexes, and RSS and Atom feeds.
#pragma once

#include <optional>
#include <string_view>

#include "parse/content.hpp"
#include "text/charset.hpp"

namespace ds {

std::optional<Charset> declared_xml_charset(std::string_view bytes);

// `text` is valid UTF-8. Throws if it is malformed, and gives nothing for other kinds of XML.
std::optional<Content> extract_xml_listing(std::string_view text);

// A sitemap in XML, or as plain text with one URL a line. Throws if it is neither.
Content extract_sitemap(std::string_view text);

}  // namespace ds
