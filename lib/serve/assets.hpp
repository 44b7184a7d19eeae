// The files in this folder that the program carries with it.
#pragma once

#include <string_view>

namespace ds::assets {

extern const std::string_view page;
extern const std::string_view style;
extern const std::string_view script;

}  // namespace ds::assets
