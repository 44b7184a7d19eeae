// What names and first bytes say about a body's media type.
#pragma once

#include "config/config.hpp"
#include "media/formats.hpp"

namespace ds {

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

// What a body is taken for when nothing reads the type that it came with. Servers and mail
// programs say octet-stream of anything, and ms-excel of CSV.
std::string_view second_type(std::string_view name, std::string_view bytes, const Config& config);

// Whether the name is one that a mail server gives to a message in a Maildir.
bool is_maildir_name(std::string_view name);

}  // namespace ds
