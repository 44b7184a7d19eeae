// Extracts the sections of a mail or news message, and the messages of an mbox.
#pragma once

#include "extract/reader.hpp"

namespace ds {

// These functions throw Unreadable if the body is malformed.
Content extract_message(const Body& body, Reader& reader);
Content extract_mbox(const Body& body, Reader& reader);
// Reads an .mht file, which holds a web page and its pictures in the form of a message.
Content extract_saved_page(const Body& body, Reader& reader);

}  // namespace ds
