// Host names and addresses in the one spelling that the WHATWG URL Standard gives them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ds {

// `special` is true for the schemes whose hosts are domain names, such as http.
std::optional<std::string> parse_host(std::string_view text, bool special);

}  // namespace ds
