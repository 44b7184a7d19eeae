// Parses durations in the format of indexer.conf, such as 90, 4h30M and 1y6m-15d.
#pragma once

#include <optional>
#include <string_view>

#include "base/time.hpp"

namespace ds {

// M is a minute, m is 30 days and y is 365 days. The total may be negative.
std::optional<Seconds> parse_duration(std::string_view text);

}  // namespace ds
