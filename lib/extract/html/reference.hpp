// Decodes HTML's character references, such as &amp; and &#150;.
#pragma once

#include <string>
#include <string_view>

namespace ds::html {

enum class Context { text, attribute };

// `input[at]` must be an ampersand. Appends the text of the reference that starts there, or the
// ampersand itself if none does. Returns the position at which to continue reading.
size_t append_reference(std::string& out, std::string_view input, size_t at, Context context);

}  // namespace ds::html
