// Prepares the Unicode characters of an RTF file for unrtf.
#pragma once

#include <string>
#include <string_view>

namespace ds {

// RTF follows each \uN with stand-ins for old readers, and \ucN says how many there are. unrtf
// always skips one. Returns the file with exactly one stand-in for each such character.
std::string with_single_stand_ins(std::string_view rtf);

}  // namespace ds
