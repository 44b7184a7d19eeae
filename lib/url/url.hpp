// URLs, parsed and resolved as browsers do it (the WHATWG URL Standard).
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ds {

enum class Scheme { http, https, ftp, ftps, news, nntp, file, exec, cgi, htdb, other };

// A local scheme reaches this machine's files, programs or databases.
constexpr bool is_local(Scheme scheme) {
    return scheme == Scheme::file || scheme == Scheme::exec || scheme == Scheme::cgi ||
           scheme == Scheme::htdb;
}

constexpr bool is_network(Scheme scheme) {
    return !is_local(scheme) && scheme != Scheme::other;
}

constexpr bool is_http(Scheme scheme) {
    return scheme == Scheme::http || scheme == Scheme::https;
}

constexpr bool is_ftp(Scheme scheme) {
    return scheme == Scheme::ftp || scheme == Scheme::ftps;
}

constexpr bool is_news(Scheme scheme) {
    return scheme == Scheme::news || scheme == Scheme::nntp;
}

// The scheme that a URL, or a pattern for URLs, spells out at its start.
Scheme scheme_of(std::string_view url);

// All parts are percent-encoded.
struct Url {
    std::string scheme;
    std::string user;
    std::string password;
    std::optional<std::string> host;
    std::optional<uint16_t> port;  // absent where it is the scheme's default
    std::string path;
    bool opaque = false;  // the path has no segments, as in mailto:x
    std::optional<std::string> query;
    std::optional<std::string> fragment;

    std::string text() const;

    // Scheme, host and port, as in https://example.org:8443.
    std::string origin() const;
};

std::optional<Url> parse_url(std::string_view text, const Url* base = nullptr);

}  // namespace ds
