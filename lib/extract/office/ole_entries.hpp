// Defines what ds-ole prints for a file in Microsoft's compound format (OLE).
//
// The output is a list of entries. Each is its kind's name, a space, a text and a NUL.
#pragma once

#include "base/names.hpp"

namespace ds {

enum class OleEntry {
    title,
    author,
    description,
    keywords,
    encrypted,
    word,       // the file is a Word document, whose text is left to a converter
    slides,     // the slides of a presentation, as HTML
    workbook,   // the number formats and shared strings of a workbook, in the XML of xlsx
    from_1904,  // the workbook counts its days from 1904
    sheet_name,
    sheet,    // the cells of one sheet, in the XML of xlsx
    message,  // an Outlook message, in MIME
};

inline constexpr auto ole_entry_names =
    names_for<OleEntry>("title", "author", "description", "keywords", "encrypted", "word", "slides",
                        "workbook", "from_1904", "sheet_name", "sheet", "message");

}  // namespace ds
