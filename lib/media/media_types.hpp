// Works out a body's media type from its name and its first bytes.
#pragma once

#include "config/config.hpp"
#include "media/formats.hpp"

namespace ds {

struct MediaType {
    std::string essence;  // type/subtype, in lower case
    std::string charset;  // a label, or empty
};

MediaType parse_media_type(std::string_view text);

// Returns the type that AddType gives, or else the type of the extension, or else an empty string.
// The type may have parameters.
std::string_view type_by_name(std::string_view url, const Config& config);

// Returns the type of the well-known binary format that the bytes start with, or an empty string.
std::string_view type_by_signature(std::string_view bytes);

// Guesses the type from the bytes. Never returns an empty string.
std::string_view type_by_content(std::string_view bytes);

// Returns the type to try if nothing reads the type that the body came with. Servers and mail
// programs label anything as octet-stream, and CSV as ms-excel.
std::string_view second_type(std::string_view name, std::string_view bytes, const Config& config);

// Returns the true type of a web page or an XML file that has the type of an old Office file, or
// else an empty string.
std::string_view type_behind(std::string_view type, std::string_view bytes);

// Whether the name is one that a mail server gives to a message in a Maildir.
bool is_maildir_name(std::string_view name);

}  // namespace ds
