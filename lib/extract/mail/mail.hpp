// Extracts the sections of a mail or news message, and the messages of an mbox.
#pragma once

#include "extract/reader.hpp"

namespace ds {

// Both functions throw Unreadable if the body is malformed.
Content extract_message(const Body& body, Reader& reader);
Content extract_mbox(const Body& body, Reader& reader);

}  // namespace ds
