// Reads archives and compressed files. Every function throws Unreadable.
#pragma once

#include "extract/reader.hpp"

namespace ds {

// Returns the members as parts. An archive that is attached to another document has no parts, and
// gives the names and the text of its members instead.
Content extract_archive(const Body& body, Reader& reader);

// Reads the one file within, or else the members of a compressed tar.
Content extract_compressed(const Body& body, Reader& reader);

}  // namespace ds
