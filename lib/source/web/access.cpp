#include "source/web/access.hpp"

#include <fcntl.h>

#include "base/hash.hpp"
#include "url/url.hpp"

namespace ds {
namespace {

constexpr uint16_t default_proxy_port = 1080;
constexpr uint16_t default_https_proxy_port = 443;
constexpr ptrdiff_t fewest_cookie_tabs = 5;

std::optional<std::string> revealed(const std::optional<Secret>& secret) {
    return secret ? std::optional(secret->reveal()) : std::nullopt;
}

void set(CURL* handle, CURLoption option, const std::optional<std::string>& text) {
    if (text) {
        curl::easy_setopt(handle, option, text->c_str());
    }
}

void set(CURL* handle, CURLoption option, const Path& path) {
    if (!path.empty()) {
        curl::easy_setopt(handle, option, path.c_str());
    }
}

// The URL is parsed with an unknown scheme, so that even port 80 is kept.
uint16_t port_of_proxy(std::string_view proxy) {
    const size_t slashes = proxy.find("://");
    const auto url =
        parse_url("proxy://" +
                  std::string(proxy.substr(slashes == std::string_view::npos ? 0 : slashes + 3)));
    if (url && url->port) {
        return *url->port;
    }
    return proxy.starts_with("https:") ? default_https_proxy_port : default_proxy_port;
}

}  // namespace

Access::Access(const SourceSettings& settings)
    : settings_(settings),
      proxy_(revealed(settings.proxy)),
      proxy_login_(revealed(settings.proxy_login)),
      login_(revealed(settings.credentials.login)),
      key_password_(revealed(settings.credentials.key_password)) {
    const Credentials& credentials = settings.credentials;
    for (const Secret& header : credentials.headers) {
        headers_.push_back(header.reveal());
    }
    // libcurl sends no other cookie beside a Cookie header.
    for (std::string& header : headers_) {
        header += starts_with_nocase(header, "cookie:") && !credentials.language_cookie.empty()
                      ? "; " + credentials.language_cookie
                      : "";
    }
    // Check the files here. libcurl would ignore a missing file, or blame the server for it.
    for (const Path& file : {settings.ca_file, credentials.netrc, credentials.client_certificate,
                             credentials.client_key}) {
        if (!file.empty()) {
            open_file(file, O_RDONLY);
        }
    }
    if (!credentials.cookie_file.empty()) {
        load_cookies(credentials.cookie_file);
    }
    find_proxy_ports();
    std::string forms;
    for (const FormLogin& form : credentials.forms) {
        for (const auto& [name, value] : form.fields) {
            forms += fmt::format("\n{}={}", name, value.text);
        }
    }
    identity_ = digest_of(fmt::format("{}\n{}\n{}\n{}\n{}{}", cut(login_.value_or(""), ':').first,
                                      join(headers_, "\n"), join(cookies_, "\n"),
                                      credentials.netrc.string(),
                                      credentials.client_certificate.string(), forms));
}

void Access::load_cookies(const Path& file) {
    const std::string text = read_file(file);
    for (const std::string_view given : split(without_bom(text), "\r\n")) {
        const std::string line(trim(given));
        if (line.empty() || (line.starts_with('#') && !line.starts_with("#HttpOnly_"))) {
            continue;
        }
        if (std::ranges::count(line, '\t') < fewest_cookie_tabs) {
            fail(
                "{} is not a cookie file in Netscape's format: UTF-8 lines of seven fields with "
                "tabs between",
                file.string());
        }
        cookies_.push_back(line);
    }
}

void Access::find_proxy_ports() {
    if (proxy_) {
        proxy_ports_.push_back(port_of_proxy(*proxy_));
        return;
    }
    for (const char* name :
         {"http_proxy", "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"}) {
        if (const char* value = std::getenv(name); value != nullptr && *value != '\0') {
            proxy_ports_.push_back(port_of_proxy(value));
        }
    }
}

void Access::apply_transport(CURL* handle) const {
    if (proxy_) {
        // The no_proxy variable must not apply to a proxy from the configuration.
        curl::easy_setopt(handle, CURLOPT_NOPROXY, "");
    }
    set(handle, CURLOPT_PROXY, proxy_);
    set(handle, CURLOPT_PROXYUSERPWD, proxy_login_);
    set(handle, CURLOPT_CAINFO, settings_.ca_file);
    set(handle, CURLOPT_PROXY_CAINFO, settings_.ca_file);
}

void Access::apply_credentials(CURL* handle) const {
    const Credentials& credentials = settings_.credentials;
    if (login_) {
        const auto [user, password] = cut(*login_, ':');
        curl::easy_setopt(handle, CURLOPT_USERNAME, std::string(user).c_str());
        curl::easy_setopt(handle, CURLOPT_PASSWORD, std::string(password).c_str());
        constexpr std::array schemes{CURLAUTH_BASIC, CURLAUTH_DIGEST, CURLAUTH_NTLM,
                                     CURLAUTH_NEGOTIATE};
        curl::easy_setopt(handle, CURLOPT_HTTPAUTH,
                          schemes.at(static_cast<size_t>(credentials.scheme)));
    } else if (!credentials.netrc.empty()) {
        set(handle, CURLOPT_NETRC_FILE, credentials.netrc);
        curl::easy_setopt(handle, CURLOPT_NETRC, long{CURL_NETRC_OPTIONAL});
        curl::easy_setopt(handle, CURLOPT_HTTPAUTH, CURLAUTH_BASIC | CURLAUTH_DIGEST);
    }
    if (!credentials.language_cookie.empty()) {
        curl::easy_setopt(handle, CURLOPT_COOKIE, credentials.language_cookie.c_str());
    }
    set(handle, CURLOPT_SSLCERT, credentials.client_certificate);
    set(handle, CURLOPT_SSLKEY, credentials.client_key);
    if (!credentials.client_certificate.empty()) {
        // Without any password OpenSSL would ask the terminal for one.
        curl::easy_setopt(handle, CURLOPT_KEYPASSWD, key_password_.value_or("").c_str());
    }
}

}  // namespace ds
