// Answers one mail message from standard input. A mail server runs this for each message.
#pragma once

#include "config/config.hpp"

namespace ds {

// Without a `sendmail` program, the reply goes to standard output. A message that must not be
// answered is no error, since an error would make the mail server send a bounce.
void answer_mail(const Store& store, const Config& config, const std::string& sendmail);

}  // namespace ds
