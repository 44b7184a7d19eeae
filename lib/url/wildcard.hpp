// Names documents by a URL in which a star stands for any text.
#pragma once

#include <string>
#include <string_view>

#include "base/file.hpp"

namespace ds {

// Returns the URL for what an operator typed: a URL, a path that is relative to `folder`, or a
// record's own key. A star stays a star.
std::string typed_url(std::string_view text, const Path& folder);

// The case of ASCII letters does not matter.
bool matches_wildcard(std::string_view wildcard, std::string_view url);

}  // namespace ds
