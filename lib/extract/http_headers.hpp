// Reads the links, the language and the name that a response's headers give for its body.
#pragma once

#include "extract/content.hpp"

namespace ds {

// Returns the links in the Link (RFC 8288) and Refresh headers. They are resolved against the
// record's URL, because <base> does not apply to headers.
std::vector<RawLink> links_in_headers(const Record& record);

// Returns the first language in Content-Language, or an empty string.
std::string language_in_headers(const Record& record);

// Returns the file name in Content-Disposition (RFC 6266), or an empty string.
std::string download_name(const Record& record);

}  // namespace ds
