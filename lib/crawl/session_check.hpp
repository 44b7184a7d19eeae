// Drops a session id from links only where the page is the same without it.
#pragma once

#include "crawl/controls.hpp"

namespace ds {

class SessionCheck {
public:
    explicit SessionCheck(RunLog& log) : log_(log) {}

    // The URL to follow for a link. Nothing means that control requests are on their way, and the
    // link must wait for them. `beside` are all the links of its page.
    std::optional<std::string> url_for(const std::string& given, const SourceSettings& settings,
                                       std::span<const Link> beside);

private:
    RunLog& log_;
};

}  // namespace ds
