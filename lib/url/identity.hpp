// The one spelling of a URL that identifies a document, and the URLs of files.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/file.hpp"
#include "url/url.hpp"

namespace ds {

// Without fragment and credentials, and with plain escapes in the path. It is idempotent.
Url normalised(Url url);
std::optional<std::string> normalise(std::string_view text, const Url* base = nullptr);

// A fragment that is part of an identity. It names a message within an mbox.
constexpr std::string_view message_mark = "#message=";

inline std::string_view without_message(std::string_view url) {
    return url.substr(0, url.find(message_mark));
}

// The only other such fragment. It names one piece of a long listing.
constexpr std::string_view listing_mark = "#listing=";

// The start of a URL as a person types it, with the escapes that a normalised URL has.
std::string url_spelling(std::string_view start);

// A record's url may be any key, such as a row's id. Those that are URLs are normalised.
std::string identity_of(std::string_view key);

// `path` is absolute.
std::string file_url(std::string_view path);

// The path of a file: URL, decoded once. Nothing if it names another host, or if a segment
// decodes to something that no file can be named.
std::optional<std::string> file_path(const Url& url);

// The last segment of the path, decoded, as valid UTF-8.
std::string file_name(std::string_view url);

// What a person means by an argument: a URL, or else a path. A folder's URL ends with a slash.
// Throws if it is a malformed URL or holds a password.
std::string url_from_argument(std::string_view argument);

}  // namespace ds
