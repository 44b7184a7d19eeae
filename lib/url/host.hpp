// Normalises host names and addresses as the WHATWG URL Standard requires.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ds {

// Returns the normalised host, or nothing if it is invalid. `special` is true for the schemes whose
// hosts are domain names, such as http.
std::optional<std::string> parse_host(std::string_view text, bool special);

}  // namespace ds
