// What a response's headers say about its body, as a page's meta and link elements could.
#pragma once

#include "extract/content.hpp"

namespace ds {

// Those of Link (RFC 8288) and Refresh, resolved against the record's URL: no <base> applies to
// them.
std::vector<RawLink> links_in_headers(const Record& record);

// The first that Content-Language names, or nothing.
std::string language_in_headers(const Record& record);

}  // namespace ds
