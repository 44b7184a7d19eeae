// Removes session ids from a URL, and keeps the parameters that select a page.
#pragma once

#include "config/config.hpp"

namespace ds {

enum class Suspicion {
    certain,  // a name that only web frameworks use for sessions, or that DropParameter lists
    likely,   // a name such as "sid", with a value that looks random
};

// Returns the URL without session ids. Suspicion::likely removes both kinds of parameter, and
// Suspicion::certain removes only the certain kind.
std::string without_session_id(std::string_view url, const SourceSettings& settings = {},
                               Suspicion least = Suspicion::likely);

}  // namespace ds
