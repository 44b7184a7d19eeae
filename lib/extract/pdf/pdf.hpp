// PDF, through pdftotext. Each page gets an anchor.
#pragma once

#include "extract/content.hpp"
#include "extract/convert.hpp"

namespace ds {

// Throws Unreadable.
Content extract_pdf(const Conversion& conversion);

// For the plain text of another converter, which has a form feed after each page.
void mark_pages(Content& content);

}  // namespace ds
