// Tells the URLs that a site can make up without end.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ds {

constexpr size_t longest_followed_url = 4096;

// The URL with "N" for what looks like a number or an id, and without the query's values. Pages
// that one program makes tend to share it.
std::string url_pattern(std::string_view url);

// Names what is wrong with a URL that has grown by repeating its own parts.
std::optional<std::string> find_growth(std::string_view url);

bool looks_like_calendar(std::string_view url);

// Whether a value in the query looks drawn at random.
bool has_token(std::string_view url);

// The URL without its query, and with a star for each name in its path that looks drawn at random.
std::string place_of(std::string_view url);

}  // namespace ds
