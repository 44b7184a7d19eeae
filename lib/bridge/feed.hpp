// Parses the lines of a change feed. Each line has a sign, a URL, the byte 0x01 and a date.
#pragma once

#include "ledger/feed_log.hpp"

namespace ds {

// Returns nothing for a blank line. Throws if the line is malformed.
std::optional<FeedEntry> parse_feed_line(std::string_view line);

Record record_for(const FeedEntry& entry);

}  // namespace ds
