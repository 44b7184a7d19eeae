// Declares the files of this folder that are compiled into the program.
#pragma once

#include <string_view>

namespace ds::assets {

extern const std::string_view page;
extern const std::string_view document;
extern const std::string_view style;
extern const std::string_view script;

}  // namespace ds::assets
