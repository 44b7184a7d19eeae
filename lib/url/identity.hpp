// Normalises a URL to the one spelling that identifies a document, and converts between paths and
// file: URLs.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.hpp"
#include "url/url.hpp"

namespace ds {

// Removes the fragment and the credentials, and normalises the escapes in the path. It is
// idempotent.
Url normalised(Url url);
std::optional<std::string> normalise(std::string_view text, const Url* base = nullptr);

// These fragments are part of an identity. They name a message within an mbox, and a member of an
// archive. Several may follow each other, as in a.zip#member=old/b.tar#member=c.txt.
constexpr std::string_view message_mark = "#message=";
constexpr std::string_view member_mark = "#member=";

// Returns the URL of the outermost file.
inline std::string_view without_part(std::string_view url) {
    const std::string_view fragment = url.substr(std::min(url.find('#'), url.size()));
    const size_t mark = std::min(fragment.find(message_mark), fragment.find(member_mark));
    return mark == url.npos ? url : url.substr(0, url.size() - fragment.size() + mark);
}

std::string member_url(std::string_view archive, std::string_view name);

// Returns the name of the member within each archive on the way to the URL, from the outside in.
std::vector<std::string> member_names(std::string_view url);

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

// Returns the last segment of the path, or of a member's name, decoded, as valid UTF-8.
std::string file_name(std::string_view url);

// Returns the URL for an argument, which is a URL or else a path. A folder's URL ends with a slash.
// Throws if the argument is a malformed URL or contains a login.
std::string url_from_argument(std::string_view argument);

// Returns the text of url.proto, url.host, url.path or url.file. It is empty for other sections.
std::string url_section(std::string_view url, std::string_view section);

}  // namespace ds
