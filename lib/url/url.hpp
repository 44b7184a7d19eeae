// Parses and resolves URLs as browsers do (the WHATWG URL Standard).
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "url/schemes.hpp"

namespace ds {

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

    // Returns the scheme, host and port, as in https://example.org:8443.
    std::string origin() const;
};

std::optional<Url> parse_url(std::string_view text, const Url* base = nullptr);

// Returns the scheme, host and port of a normalised URL, or an empty string if they are incomplete.
std::string_view origin_of(std::string_view url);

}  // namespace ds
