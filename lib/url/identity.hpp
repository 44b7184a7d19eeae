// Normalises a URL to the one spelling that identifies a document, and converts between paths and
// file: URLs.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/file.hpp"
#include "url/url.hpp"

namespace ds {

// Removes the fragment and the credentials, and normalises the escapes in the path. It is
// idempotent.
Url normalised(Url url);
std::optional<std::string> normalise(std::string_view text, const Url* base = nullptr);

// A fragment that is part of an identity. It names a message within an mbox.
constexpr std::string_view message_mark = "#message=";

inline std::string_view without_message(std::string_view url) {
    return url.substr(0, url.find(message_mark));
}

// The only other such fragment. It names one piece of a long listing.
constexpr std::string_view listing_mark = "#listing=";

// Under "Access files", a file's validator ends with this character and a hash of its rights.
constexpr char before_rights_mark = '+';
inline std::string_view without_rights_mark(std::string_view etag) {
    return etag.substr(0, etag.find(before_rights_mark));
}

// Returns the start of a URL, as a person typed it, with the escapes that a normalised URL has.
std::string url_spelling(std::string_view start);

// A record's url may be any key, such as a row's id. Normalises the key only if it is a URL.
std::string identity_of(std::string_view key);

// `path` must be absolute.
std::string file_url(std::string_view path);

// Returns the path of a file: URL, decoded once. Returns nothing if the URL names another host, or
// if a decoded segment cannot be a file's name.
std::optional<std::string> file_path(const Url& url);

// Returns the last segment of the path, decoded, as valid UTF-8.
std::string file_name(std::string_view url);

// Returns the URL for an argument, which is a URL or else a path. A folder's URL ends with a slash.
// Throws if the argument is a malformed URL or contains a login.
std::string url_from_argument(std::string_view argument);

}  // namespace ds
