// Reads what pdftotext leaves out of a PDF: the notes of its readers, and a title in XMP metadata.
// The program ds-pdf-notes does the work, so that a crash in the PDF library costs only these.
#pragma once

#include "extract/convert.hpp"
#include "extract/pdf/pages.hpp"

namespace ds {

// Gives the content a title if it has no real one, or a warning if the notes cannot be read.
PdfNotes read_notes_and_title(const Conversion& conversion, Content& content);

// Reads what ds-pdf-notes has printed. Gives the content a title if it has no real one.
PdfNotes read_printed_notes(std::string_view output, Content& content);

}  // namespace ds
