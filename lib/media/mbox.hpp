// Recognises mail messages, and finds the entries of an mbox.
#pragma once

#include <string_view>

namespace ds {

// Returns the header's name, or an empty string if the line is not a header.
std::string_view header_name(std::string_view line);

// Whether the text starts with the headers of a mail message.
bool looks_like_message(std::string_view text);

// starts_mbox_entry() looks at this many bytes.
constexpr size_t mbox_lookahead = 1024;

bool starts_mbox_entry(std::string_view text);

// Returns the offset of the first entry after `from`, or npos.
size_t find_mbox_entry(std::string_view text, size_t from = 0);

// Returns the entry's message, without the "From " line and without blank lines at the end.
std::string message_in(std::string_view entry);

}  // namespace ds
