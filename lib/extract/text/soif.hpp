// A file of SOIF objects, each of which is a document.
#pragma once

#include "extract/reader.hpp"

namespace ds {

// Throws BrokenListing.
Content extract_soif(const Body& body, Reader& reader);

}  // namespace ds
