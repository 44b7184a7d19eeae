// Recognises the text in pictures with Tesseract, for a source that has an OCR line.
#pragma once

#include "extract/reader.hpp"

namespace ds {

// Both functions throw Unreadable.
Content extract_picture(const Body& body, Reader& reader);

// `text` is the text of a PDF, with a form feed after each page. Returns it with the recognised
// text of each page that has hardly any of its own.
std::string with_scanned_pages(std::string_view text, const Conversion& pdf,
                               std::string_view languages);

}  // namespace ds
