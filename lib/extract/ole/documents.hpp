// Prints the entries for each kind of document that a compound file may hold. Each function throws
// if the document is damaged.
#pragma once

#include "extract/ole/storage.hpp"

namespace ds {

// `stream` is the workbook of Excel 5 to 2003, as [MS-XLS] describes it.
void print_workbook(std::string_view stream);

// Prints a presentation of PowerPoint 97 to 2003, as [MS-PPT] describes it.
void print_slides(const Storage& file);

// Prints an Outlook message, as [MS-OXMSG] describes it.
void print_message(const Storage& file);

// Recognises the kind of document by the file's streams. Prints nothing for an unknown kind.
void print_document(std::string_view bytes);

}  // namespace ds
