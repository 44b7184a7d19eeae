// Recognises links that do something instead of showing something. Following one with a login could
// end the session or harm the site.
#pragma once

#include "config/config.hpp"
#include "record/record.hpp"

namespace ds {

// In the order of the harm that they may do.
enum class LinkAction { none, log_in, log_out, change };

// Judges by whole words, so that a page which is only about deleting, such as /how-to-delete-a-file
// or /wiki?title=Delete, is no action. The URL may be relative.
LinkAction action_of(std::string_view url, std::string_view link_text = {});

// Returns the reason not to follow the link, if it is an action and the source has a login.
std::optional<Reason> action_refusal(std::string_view url, const SourceSettings& settings);

}  // namespace ds
