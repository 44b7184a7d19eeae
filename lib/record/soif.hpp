// Harvest's Summary Object Interchange Format (RFC 2655), whose values are read by their lengths.
#pragma once

#include "record/record.hpp"

namespace ds {

struct SoifObject {
    std::string url;       // empty for "-"
    Fields attributes;     // lower-case names; name-1 and name-2 are two values of name. Raw bytes
    bool deleted = false;  // it stands in a @DELETE group
};

// Both throw, and name the line. The second is for attributes with no object around them.
std::vector<SoifObject> parse_soif(std::string_view bytes);
Fields parse_soif_attributes(std::string_view bytes);

}  // namespace ds
