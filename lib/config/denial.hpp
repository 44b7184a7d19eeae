// Reads the wildcard pattern of a Disallow line as its writer meant it.
//
// Strictly, a pattern must match a whole URL. But people write "private/", ".log" or a folder's
// path, and a Disallow line that matches nothing would publish what it was meant to keep out.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ds {

// Returns a regular expression that finds a match in every URL that the pattern matches or was
// meant to match. Returns nothing if the pattern needs no such widening.
std::optional<std::string> denial_expression(std::string_view wildcard);

}  // namespace ds
