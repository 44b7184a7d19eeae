// Documents that are zip files of XML: Office Open XML, OpenDocument and EPUB.
#pragma once

#include "extract/archive/archive.hpp"
#include "extract/content.hpp"

namespace ds {

// The kind is told by what the zip holds, not by its name. Throws Unreadable.
Content extract_package(std::string_view bytes, Allowance& allowance);

// Each of these is for a zip that is known to be of its kind.
Content extract_ooxml(const Zip& zip, Allowance& allowance);
Content extract_opendocument(const Zip& zip);
Content extract_epub(const Zip& zip);

// All three kinds describe a document in the terms of Dublin Core.
void add_dublin_core(std::string_view xml, Content& content);

}  // namespace ds
