// Carries out the archie commands in one mail message.
#pragma once

#include "archie/letter.hpp"
#include "base/store.hpp"

namespace ds {

// Returns the text of the reply. Also edits `letter`: a path command changes its reply address, and
// a secret in its subject is removed.
std::string answer_letter(Letter& letter, const Store& store, const Config& config);

}  // namespace ds
