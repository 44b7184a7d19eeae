// How requests get through: proxy, certificate authority, and a source's credentials.
#pragma once

#include "base/curl.hpp"
#include "base/owner.hpp"
#include "config/config.hpp"

namespace ds {

// One source's settings with their secrets looked up. Throws if a secret or a file is missing.
class Access {
public:
    explicit Access(const SourceSettings& settings);

    // Both only set options.
    void apply_transport(CURL* handle) const;
    void apply_credentials(CURL* handle) const;

    // As user:password.
    const std::optional<std::string>& login() const { return login_; }
    const std::vector<std::string>& headers() const { return headers_; }
    // The lines of CookieFile.
    const std::vector<std::string>& cookies() const { return cookies_; }

    // It is equal for sources that a site takes for the same visitor, and tells no secret.
    const std::string& identity() const { return identity_; }

    // Of the proxies that are configured or in the environment.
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
