// Resolves the many links of one page against its base URL.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "url/url.hpp"

namespace ds {

class LinkResolver {
public:
    // `base` may be null, and must outlive the resolver.
    explicit LinkResolver(const Url* base) : base_(base) {}

    // Returns the same as normalise(). It is much faster for a plain link such as ../a/b.html.
    std::optional<std::string> resolve(std::string_view href);

private:
    const Url* base_;
    // The base's folder and the folders above it. Each is empty until it is needed.
    std::array<std::string, 8> folders_;
};

}  // namespace ds
