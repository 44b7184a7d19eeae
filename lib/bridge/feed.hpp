// The lines of a change feed: a sign, a URL, the byte 0x01 and a date.
#pragma once

#include "ledger/feed_log.hpp"

namespace ds {

// Nothing for a blank line. Throws with what is wrong with it.
std::optional<FeedEntry> parse_feed_line(std::string_view line);

Record record_for(const FeedEntry& entry);

}  // namespace ds
