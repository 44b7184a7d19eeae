// Decides which other sites' pages may call the API, and whether they may do so as the reader.
#pragma once

#include "serve/exchange.hpp"

namespace ds {

class CrossOrigin {
public:
    CrossOrigin() = default;

    // Throws unless each text is an origin, such as https://intranet.example. Only an open origin
    // may be a star.
    CrossOrigin(std::span<const std::string> open, std::span<const std::string> private_ones);

    bool allows(const WebRequest& request) const;

    // Whether the request is from a page that may get only what everyone may see. A proxy may know
    // the reader without any cookie, so leaving out credentials would not be enough.
    bool is_nameless(const WebRequest& request) const;

    void add_headers(const WebRequest& request, WebResponse& response) const;

private:
    bool is_private(const std::string& origin) const;

    std::vector<std::string> open_;
    std::vector<std::string> private_;
};

}  // namespace ds
