// IP addresses, the ranges that are not on the public internet, and subnets.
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

// Also takes the brackets that a URL puts around IPv6.
std::optional<Address> parse_address(std::string_view text);
std::optional<Address> address_of(const sockaddr& socket_address);

// Asks the system's resolver, and waits for it. Empty if the host is unknown.
std::vector<Address> resolve_host(const std::string& host);

// The name that an alias stands for, in lower case. Empty if the host is unknown.
std::string primary_name_of(const std::string& host);

// Loopback, private, link-local and the other ranges that lead into the local network.
bool is_internal(const Address& address);

struct Subnet {
    Address base;
    size_t bits = 0;

    bool has(const Address& address) const;
};

// From 10.1.2.3, 10.0.0.0/8, fd00::/8 or a wildcard such as 192.168.*.*.
std::optional<Subnet> parse_subnet(std::string_view text);

}  // namespace ds
