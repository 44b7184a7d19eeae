#include "url/address.hpp"

#include <arpa/inet.h>

#include <cstring>

#include "base/strings.hpp"

namespace ds {
namespace {

constexpr size_t ipv4_at = 12;
constexpr Subnet ipv4_range{{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF}}, 96};

Address from_ipv4(const uint8_t* four_bytes) {
    Address address = ipv4_range.base;
    std::memcpy(&address.bytes[ipv4_at], four_bytes, 4);
    return address;
}

bool within(const Address& address, std::initializer_list<std::string_view> ranges) {
    return std::ranges::any_of(ranges, [&](std::string_view range) {
        const auto subnet = parse_subnet(range);
        return subnet && subnet->has(address);
    });
}

std::optional<Subnet> parse_wildcard(std::string_view text) {
    const size_t star = text.find('*');
    const std::string_view fixed = text.substr(0, star);
    if (text.find_first_not_of("*.", star) != std::string_view::npos ||
        (!fixed.empty() && !fixed.ends_with('.'))) {
        return std::nullopt;
    }
    const auto octets = static_cast<size_t>(std::ranges::count(fixed, '.'));
    std::string base = std::string(fixed) + "0";
    for (size_t i = octets; i < 3; ++i) {
        base += ".0";
    }
    const auto address = parse_address(base);
    return address ? std::optional(Subnet{*address, ipv4_range.bits + 8 * octets}) : std::nullopt;
}

}  // namespace

std::string Address::text() const {
    std::array<char, INET6_ADDRSTRLEN> out{};
    const bool ipv4 = ipv4_range.has(*this);
    inet_ntop(ipv4 ? AF_INET : AF_INET6, &bytes[ipv4 ? ipv4_at : 0], out.data(), out.size());
    return out.data();
}

std::optional<Address> parse_address(std::string_view text) {
    if (text.starts_with('[') && text.ends_with(']')) {
        text = text.substr(1, text.size() - 2);
    }
    const std::string terminated(text);
    Address address;
    if (inet_pton(AF_INET, terminated.c_str(), address.bytes.data()) == 1) {
        return from_ipv4(address.bytes.data());
    }
    if (inet_pton(AF_INET6, terminated.c_str(), address.bytes.data()) == 1) {
        return address;
    }
    return std::nullopt;
}

std::optional<Address> address_of(const sockaddr& socket_address) {
    if (socket_address.sa_family == AF_INET) {
        const auto& ipv4 = reinterpret_cast<const sockaddr_in&>(socket_address);
        return from_ipv4(reinterpret_cast<const uint8_t*>(&ipv4.sin_addr));
    }
    if (socket_address.sa_family == AF_INET6) {
        const auto& ipv6 = reinterpret_cast<const sockaddr_in6&>(socket_address);
        return Address{std::to_array(ipv6.sin6_addr.s6_addr)};
    }
    return std::nullopt;
}

bool is_internal(const Address& address) {
    // NAT64 and 6to4 addresses lead to the IPv4 address inside them.
    if (within(address, {"64:ff9b::/96"})) {
        return is_internal(from_ipv4(&address.bytes[ipv4_at]));
    }
    if (within(address, {"2002::/16"})) {
        return is_internal(from_ipv4(&address.bytes[2]));
    }
    if (!ipv4_range.has(address)) {
        return !within(address, {"2000::/3"});
    }
    return within(address, {"0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8",
                            "169.254.0.0/16", "172.16.0.0/12", "192.0.0.0/24", "192.168.0.0/16",
                            "198.18.0.0/15", "224.0.0.0/3"});
}

bool Subnet::has(const Address& address) const {
    const size_t whole = bits / 8;
    return std::memcmp(base.bytes.data(), address.bytes.data(), whole) == 0 &&
           (bits % 8 == 0 || (base.bytes[whole] ^ address.bytes[whole]) >> (8 - bits % 8) == 0);
}

std::optional<Subnet> parse_subnet(std::string_view text) {
    if (contains(text, "*")) {
        return parse_wildcard(text);
    }
    const auto [base, length] = cut(text, '/');
    const auto address = parse_address(base);
    const size_t skipped = contains(base, ":") ? 0 : ipv4_range.bits;
    const auto bits = contains(text, "/") ? to_number<size_t>(length) : 128 - skipped;
    if (!address || !bits || *bits > 128 - skipped) {
        return std::nullopt;
    }
    return Subnet{*address, skipped + *bits};
}

}  // namespace ds
