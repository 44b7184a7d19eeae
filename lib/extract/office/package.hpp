// Extracts documents that are zip files of XML: Office Open XML, OpenDocument and EPUB.
#pragma once

#include "extract/prose.hpp"
#include "extract/reader.hpp"

namespace ds {

// Recognises the format by the zip's contents, not by its name. Any other zip is read as an
// archive. Throws Unreadable.
Content extract_package(const Body& body, Reader& reader);

// Each of these functions needs a zip that is known to be in its format.
Content extract_ooxml(const Zip& zip, Reader& reader);
Content extract_opendocument(const Zip& zip);
Content extract_epub(const Zip& zip);

// Adds the Dublin Core metadata, such as title and author, that all three formats use.
void add_dublin_core(std::string_view xml, Content& content);

// Moves the text of a workbook, in which each sheet's name is a heading. The name of a single sheet
// is listed among the headings but left out of the body.
void move_sheets_to(Prose& prose, Content& content);

}  // namespace ds
