// A mail or news message, taken apart into its headers and the leaves of its MIME tree.
#pragma once

#include "media/media_types.hpp"
#include "record/record.hpp"

namespace ds {

struct MessagePart {
    MediaType type;
    std::string name;  // of an attached file
    std::string bytes;
    bool is_stand_in = false;  // for an alternative before it, in case that has no text
    size_t forwardings = 0;    // how many forwarded messages lie around it
};

struct Message {
    Fields headers;  // by lower-case name, unfolded and decoded
    std::string type;
    std::optional<Time> date;
    bool encrypted = false;

    // A forwarded message adds its own, after a part with its sender and subject.
    std::vector<MessagePart> parts;

    std::string_view header(std::string_view name) const { return first_value(headers, name); }
};

// `charset` is for bytes in headers that name none. Nothing if there are no headers.
std::optional<Message> parse_message(std::string_view bytes, Charset charset);

// Decodes the encoded words of RFC 2047.
std::string decode_header(std::string_view raw, Charset charset);

}  // namespace ds
