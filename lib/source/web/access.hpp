// Applies a source's proxy, certificate authority and credentials to requests.
#pragma once

#include "base/curl.hpp"
#include "base/owner.hpp"
#include "config/config.hpp"

namespace ds {

// One source's settings with their secrets looked up. Throws if a secret or a file is missing.
class Access {
public:
    explicit Access(const SourceSettings& settings);

    // Both functions only set options on the handle.
    void apply_transport(CURL* handle) const;
    void apply_credentials(CURL* handle) const;

    // Returns the login as user:password.
    const std::optional<std::string>& login() const { return login_; }
    const std::vector<std::string>& headers() const { return headers_; }
    // The lines of CookieFile.
    const std::vector<std::string>& cookies() const { return cookies_; }

    // Returns a hash that is equal for sources that a site takes for the same visitor. It reveals
    // no secret.
    const std::string& identity() const { return identity_; }

    // Returns the ports of the proxies in the configuration or in the environment.
    const std::vector<uint16_t>& proxy_ports() const { return proxy_ports_; }

private:
    void load_cookies(const Path& file);
    void find_proxy_ports();

    const SourceSettings& settings_;
    std::optional<std::string> proxy_;
    std::optional<std::string> proxy_login_;
    std::optional<std::string> login_;
    std::optional<std::string> key_password_;
    std::vector<std::string> headers_;
    std::vector<uint16_t> proxy_ports_;
    std::vector<std::string> cookies_;
    std::string identity_;
};

}  // namespace ds
