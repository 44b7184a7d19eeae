// Splits a DOCTYPE token into its parts, for the callers that need them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ds::html {

struct Doctype {
    std::optional<std::string> name;
    std::optional<std::string> public_id;
    std::optional<std::string> system_id;
    bool force_quirks = true;
};

// `raw` is the token's data, with the closing bracket if there was one.
Doctype read_doctype(std::string_view raw);

}  // namespace ds::html
