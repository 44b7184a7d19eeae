// The sections of a mail or news message, and the messages of an mbox.
#pragma once

#include "parse/reader.hpp"

namespace ds {

// Both throw Unreadable.
Content extract_message(const Body& body, Reader& reader);
Content extract_mbox(const Body& body, Reader& reader);

// What tells a message from the others of its mbox, whichever of them come and go.
std::string message_key(std::string_view bytes);

}  // namespace ds
