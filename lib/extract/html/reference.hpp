// HTML's character references, such as &amp; and &#150;.
#pragma once

#include <string>
#include <string_view>

namespace ds::html {

enum class Context { text, attribute };

// `at` is at an ampersand. Appends what the reference there stands for, or the ampersand itself
// if there is none, and returns the position after what was used.
size_t append_reference(std::string& out, std::string_view input, size_t at, Context context);

}  // namespace ds::html
