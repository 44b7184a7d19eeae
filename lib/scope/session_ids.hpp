// Tells the session ids in a URL from the parameters that choose a page.
#pragma once

#include "config/config.hpp"

namespace ds {

enum class Suspicion {
    certain,  // a name that only a web framework's session has, or one that DropParameter gives
    likely,   // a name such as "sid", with a value that looks drawn at random
};

// Removes the parameters that are session ids with at least that suspicion.
std::string without_session_id(std::string_view url, const SourceSettings& settings = {},
                               Suspicion least = Suspicion::likely);

}  // namespace ds
