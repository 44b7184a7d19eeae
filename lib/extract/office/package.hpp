// Extracts documents that are zip files of XML: Office Open XML, OpenDocument and EPUB.
#pragma once

#include "extract/archive/archive.hpp"
#include "extract/content.hpp"

namespace ds {

// Recognises the format by the zip's contents, not by its name. Throws Unreadable.
Content extract_package(std::string_view bytes, Allowance& allowance);

// Each of these functions needs a zip that is known to be in its format.
Content extract_ooxml(const Zip& zip, Allowance& allowance);
Content extract_opendocument(const Zip& zip);
Content extract_epub(const Zip& zip);

// Adds the Dublin Core metadata, such as title and author, that all three formats use.
void add_dublin_core(std::string_view xml, Content& content);

}  // namespace ds
