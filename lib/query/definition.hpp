// Makes the keys under which an index stores the names that a document defines.
#pragma once

#include <string>
#include <string_view>

namespace ds {

constexpr size_t most_words_in_name = 16;

// Returns one short word that stands for the name. Case, accents, punctuation and spaces make no
// difference. Returns an empty string if the name has no words, or too many.
std::string definition_key(std::string_view name);

}  // namespace ds
