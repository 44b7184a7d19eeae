// Where the headers and the messages of mail start.
#pragma once

#include <string_view>

namespace ds {

// Empty unless the line is a header.
std::string_view header_name(std::string_view line);

// Whether the text starts with the headers of a mail message.
bool looks_like_message(std::string_view text);

// starts_mbox_entry() looks at this many bytes.
constexpr size_t mbox_lookahead = 1024;

bool starts_mbox_entry(std::string_view text);

// The offset of the first entry after `from`, or npos.
size_t find_mbox_entry(std::string_view text, size_t from = 0);

// The entry without its first line and the blank ones at its end.
std::string message_in(std::string_view entry);

}  // namespace ds
