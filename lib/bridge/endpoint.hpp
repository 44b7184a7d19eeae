// Speaks to a bridge, which is a URL or a program.
#pragma once

#include "config/config.hpp"

namespace ds {

constexpr size_t largest_feed = size_t{1} << 30;

enum class BridgeCommand { full, increment, confirm };

// All throw, for exit 75, if the bridge does not answer well. Messages never repeat its address.
std::string ask_bridge(const Source& bridge, BridgeCommand command);
void send_error(const Source& bridge, std::string_view url);

bool is_program(const Source& bridge);

}  // namespace ds
