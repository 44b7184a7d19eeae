// Splits a mail or news message into its headers and the leaves of its MIME tree.
#pragma once

#include "media/media_types.hpp"
#include "record/record.hpp"

namespace ds {

struct MessagePart {
    MediaType type;
    std::string name;  // the file name of an attachment
    std::string bytes;
    bool is_stand_in = false;  // used only if the preferred alternative before it has no text
    size_t forwardings = 0;    // the number of forwarded messages that enclose this part
};

struct Message {
    Fields headers;  // by lower-case name, unfolded and decoded
    std::string type;
    std::optional<Time> date;
    bool encrypted = false;

    // A forwarded message adds one part with its sender and subject, and then its own parts.
    std::vector<MessagePart> parts;

    std::string_view header(std::string_view name) const { return first_value(headers, name); }
};

// Returns nothing if the message has no headers. `charset` applies to header text if neither that
// text nor the message names a charset.
std::optional<Message> parse_message(std::string_view bytes, Charset charset);

// Decodes the encoded words of RFC 2047.
std::string decode_header(std::string_view raw, Charset charset);

}  // namespace ds
