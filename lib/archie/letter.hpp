// Reads the commands and the reply address from a mail message, and composes the reply.
#pragma once

#include "config/config.hpp"

namespace ds {

struct Letter {
    std::string reply_to;  // a bare address; empty if the message must not be answered
    std::string silence;   // why the message must not be answered
    std::string subject;
    std::string id;
    std::vector<std::string> lines;  // the text, without quotations and signature
};

Letter read_letter(std::string_view bytes, Charset charset);

// Returns the first address in a header's value. Returns an empty string unless the address is
// plain enough to be safe in a header and on a command line.
std::string address_in(std::string_view value);

// Returns the whole reply. Nothing in the letter or in `text` can inject a header.
std::string compose_reply(const Letter& letter, std::string_view from, std::string_view text);

}  // namespace ds
