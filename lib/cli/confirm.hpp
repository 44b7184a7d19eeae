// Asks before something is done that cannot be undone.
#pragma once

#include <string_view>

namespace ds {

// Shows the question if standard input is a terminal. Returns whether the next line says yes.
bool confirm(std::string_view question);

}  // namespace ds
