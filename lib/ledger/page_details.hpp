// Packs the members of a Page that no query selects by, as tagged values in one column.
#pragma once

#include "ledger/page.hpp"

namespace ds {

std::string pack_details(const Page& page);
// The page's details must still have their default values. Throws Damaged.
void unpack_details(std::string_view bytes, Page& page);
CopyRole role_in_details(std::string_view bytes);

// Returns an empty string if there is no reason.
std::string pack_reason(const std::optional<Reason>& reason);
std::optional<Reason> unpack_reason(std::string_view bytes);

}  // namespace ds
