// What a message asks for and whom to answer, and the reply's envelope.
#pragma once

#include "config/config.hpp"

namespace ds {

struct Letter {
    std::string reply_to;  // a bare address; empty if it must not be answered
    std::string silence;   // then, why not
    std::string subject;
    std::string id;
    std::vector<std::string> lines;  // of the text, without quotations and signature
};

Letter read_letter(std::string_view bytes, Charset charset);

// The first address in a header's value, if it is plain enough to be safe anywhere. Else empty.
std::string address_in(std::string_view value);

// Nothing in the letter or the text can add a header.
std::string compose_reply(const Letter& letter, std::string_view from, std::string_view text);

}  // namespace ds
