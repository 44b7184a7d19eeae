// Parses Harvest's Summary Object Interchange Format (RFC 2655), in which each value has a byte
// count.
#pragma once

#include "record/record.hpp"

namespace ds {

struct SoifObject {
    std::string url;  // empty for "-"
    // Names are in lower case, and name-1 and name-2 are two values of name. Values are raw bytes.
    Fields attributes;
    bool deleted = false;  // true if the object is in a @DELETE group
};

// Both functions throw an Error that names the bad line. parse_soif_attributes() reads attributes
// that have no object around them.
std::vector<SoifObject> parse_soif(std::string_view bytes);
Fields parse_soif_attributes(std::string_view bytes);

}  // namespace ds
