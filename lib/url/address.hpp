// Parses IP addresses and subnets, and recognises addresses that are not on the public internet.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct sockaddr;

namespace ds {

struct Address {
    std::array<uint8_t, 16> bytes{};  // IPv4 in its mapped form, ::ffff:a.b.c.d

    bool operator==(const Address&) const = default;
    std::string text() const;
};

// Also accepts an IPv6 address in brackets, as in a URL.
std::optional<Address> parse_address(std::string_view text);
std::optional<Address> address_of(const sockaddr& socket_address);

// Asks the system's resolver and waits for the answer. Returns no addresses if the host is unknown.
std::vector<Address> resolve_host(const std::string& host);

// Returns the host's canonical DNS name in lower case, or an empty string if the host is unknown.
std::string primary_name_of(const std::string& host);

// Returns true for loopback, private, link-local and other addresses that lead into the local
// network.
bool is_internal(const Address& address);

struct Subnet {
    Address base;
    size_t bits = 0;

    bool has(const Address& address) const;
};

// Parses 10.1.2.3, 10.0.0.0/8, fd00::/8 or a wildcard such as 192.168.*.*.
std::optional<Subnet> parse_subnet(std::string_view text);

}  // namespace ds
