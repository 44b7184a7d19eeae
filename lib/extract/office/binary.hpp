// Extracts the formats that Office used before 2007, Outlook messages and RTF. Child processes read
// them, so a file that crashes its reader costs only that document.
#pragma once

#include "extract/reader.hpp"

namespace ds {

// Recognises the format by the file's contents, not by its name. Both functions throw Unreadable.
Content extract_ole(const Body& body, Reader& reader);

Content extract_rtf(const Body& body, Reader& reader);

}  // namespace ds
