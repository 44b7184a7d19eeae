// Runs an HTTP server with a thread for each connection, so that no visitor waits for another.
#pragma once

#include <memory>

#include "serve/exchange.hpp"

struct MHD_Daemon;
struct MHD_Connection;

namespace ds {

// The server runs from the object's construction to its destruction.
class Daemon {
public:
    // `address` is PORT, HOST:PORT or unix:PATH. If `trusts_headers` is set, a Unix socket is
    // open only to its owner and its group.
    //
    // On loopback, the server answers only requests for local names
    // and for the host of `public_url`. Otherwise any web site could point its own name at the
    // loopback address and read the index.
    Daemon(std::string_view address, std::string_view public_url, bool trusts_headers,
           WebHandler handler);
    Daemon(const Daemon&) = delete;
    Daemon& operator=(const Daemon&) = delete;
    ~Daemon();

    const std::string& url() const { return url_; }

    WebResponse respond(MHD_Connection& connection, std::string_view method, std::string_view path,
                        std::string body) const;

private:
    bool is_known_host(const std::string& origin) const;

    WebHandler handler_;
    Path socket_;  // empty unless the server listens on a Unix socket
    std::string url_;
    std::vector<std::string> known_hosts_;  // empty if every host is accepted
    MHD_Daemon* daemon_ = nullptr;
};

}  // namespace ds
