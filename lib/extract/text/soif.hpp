// Extracts the objects of a SOIF file. Each object is a document.
#pragma once

#include "extract/reader.hpp"

namespace ds {

// Throws BrokenListing.
Content extract_soif(const Body& body, Reader& reader);

}  // namespace ds
