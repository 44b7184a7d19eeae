// The sections of a mail or news message, and the messages of an mbox.
#pragma once

#include "extract/reader.hpp"

namespace ds {

// Both throw Unreadable.
Content extract_message(const Body& body, Reader& reader);
Content extract_mbox(const Body& body, Reader& reader);

}  // namespace ds
