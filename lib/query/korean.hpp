// Finds the endings that Korean attaches to a noun.
#pragma once

#include <string_view>

namespace ds {

// Returns the number of syllables that the word's last particle takes, or the verb that is made of
// the noun before it, as in 재시작하기. Returns 0 if the word has neither.
size_t korean_ending(std::string_view word);

}  // namespace ds
