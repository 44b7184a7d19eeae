// Extracts the text of a PDF with pdftotext. Each page gets an anchor.
#pragma once

#include "extract/content.hpp"
#include "extract/convert.hpp"

namespace ds {

// Throws Unreadable.
// Scanned pages are read too, unless `ocr_languages` is empty.
Content extract_pdf(const Conversion& conversion, std::string_view ocr_languages);

// Adds the page anchors to another converter's plain text, which has a form feed after each page.
void mark_pages(Content& content);

}  // namespace ds
