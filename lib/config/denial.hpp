// Reads the wildcard pattern of a Disallow line as its writer meant it.
//
// A pattern must match a whole URL. People write "private/", ".log" or a folder's path all the
// same, and a denial that matches nothing shows everybody what was to be kept out.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ds {

// A regular expression that is found in every URL which the pattern matches or was meant to
// match. Nothing if the pattern can only mean what it says.
std::optional<std::string> denial_expression(std::string_view wildcard);

}  // namespace ds
