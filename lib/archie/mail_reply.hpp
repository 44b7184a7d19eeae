// Answers the one message on standard input, as a program that a mail server runs.
#pragma once

#include "config/config.hpp"

namespace ds {

// Without a `sendmail` program, the reply goes to standard output. A message that must not be
// answered is no error, since an error would make the mail server send a bounce.
void answer_mail(const Store& store, const Config& config, const std::string& sendmail);

}  // namespace ds
