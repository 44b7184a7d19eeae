// Recognises traps: URLs that a site can make up without end.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ds {

constexpr size_t longest_followed_url = 4096;

// Returns the URL with "N" in place of numbers and ids, and without the query's values. Pages that
// one program generates tend to have the same pattern.
std::string url_pattern(std::string_view url);

// Returns a description of the problem if the URL repeats its own parts too often or is too long.
// Otherwise returns nothing.
std::optional<std::string> find_growth(std::string_view url);

bool looks_like_calendar(std::string_view url);

// Returns true if a value in the URL's query looks randomly generated.
bool has_token(std::string_view url);

// Returns the URL without its query, and with a star for each path segment that looks random.
std::string place_of(std::string_view url);

}  // namespace ds
