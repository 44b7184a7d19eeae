// Drops a session id from links only where the page is the same without it.
#pragma once

#include "crawl/controls.hpp"

namespace ds {

class SessionCheck {
public:
    explicit SessionCheck(RunLog& log) : log_(log) {}

    // Returns the URL to follow for a link, or nothing if the link must wait for the answers to
    // control requests. `beside` holds all the links of the same page.
    std::optional<std::string> url_for(const std::string& given, const SourceSettings& settings,
                                       std::span<const Link> beside);

private:
    RunLog& log_;
};

}  // namespace ds
