// Carries out the commands of one message.
#pragma once

#include "archie/letter.hpp"
#include "base/store.hpp"

namespace ds {

// The text of the reply. A path command changes whom the letter is answered to, and a secret in
// its subject is taken out.
std::string answer_letter(Letter& letter, const Store& store, const Config& config);

}  // namespace ds
