// Sends commands to a bridge, which is a URL or a program.
#pragma once

#include "config/config.hpp"

namespace ds {

constexpr size_t largest_feed = size_t{1} << 30;

enum class BridgeCommand { full, increment, confirm };

// Both functions throw, with exit status 75, if the bridge fails to answer properly. Their messages
// never include the bridge's address.
std::string ask_bridge(const Source& bridge, BridgeCommand command);
void send_error(const Source& bridge, std::string_view url);

bool is_program(const Source& bridge);

}  // namespace ds
