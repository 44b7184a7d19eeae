// What names and first bytes say about a body's media type.
#pragma once

#include "config/config.hpp"

namespace ds {

namespace media {
constexpr std::string_view binary = "application/octet-stream";
constexpr std::string_view gzip = "application/gzip";
constexpr std::string_view mbox = "application/mbox";
constexpr std::string_view message = "message/rfc822";
constexpr std::string_view mp3 = "audio/mpeg";
constexpr std::string_view old_office = "application/x-ole-storage";
constexpr std::string_view pdf = "application/pdf";
constexpr std::string_view plain = "text/plain";
constexpr std::string_view soif = "application/index.obj.harvest-soif-1";
constexpr std::string_view zip = "application/zip";
}  // namespace media

struct MediaType {
    std::string essence;  // in lower case
    std::string charset;  // a label, or empty
};

MediaType parse_media_type(std::string_view text);

// By AddType, else by the extension. Empty if neither knows. It may have parameters.
std::string_view type_by_name(std::string_view url, const Config& config);

// Empty unless the bytes start as a well-known binary format does.
std::string_view type_by_signature(std::string_view bytes);

// Never empty.
std::string_view type_by_content(std::string_view bytes);

// A pattern may start or end with a star, or have one inside.
bool is_of_type(std::string_view type, std::string_view pattern);

// Whether one of ds's own parsers reads this type.
bool has_parser(std::string_view type);

// What a body is taken for when nothing reads the type that it came with. Servers and mail
// programs say octet-stream of anything, and ms-excel of CSV.
std::string_view second_type(std::string_view name, std::string_view bytes, const Config& config);

// Whether the name is one that a mail server gives to a message in a Maildir.
bool is_maildir_name(std::string_view name);

}  // namespace ds
