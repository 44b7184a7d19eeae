// Resolves host names. This is separate from address.cpp, so that a statically linked tool that
// never resolves a name does not link the resolver.
#include <netdb.h>

#include "base/owner.hpp"
#include "base/strings.hpp"
#include "url/address.hpp"

namespace ds {

std::vector<Address> resolve_host(const std::string& host) {
    // Names under .invalid never resolve, so the resolver need not be asked (RFC 6761, 6.4).
    if (host.ends_with(".invalid")) {
        return {};
    }
    if (const auto literal = parse_address(host)) {
        return {*literal};
    }
    const addrinfo hints{.ai_socktype = SOCK_STREAM};
    addrinfo* first = nullptr;
    if (getaddrinfo(host.c_str(), nullptr, &hints, &first) != 0) {
        return {};
    }

    const Owner<addrinfo, freeaddrinfo> list(first);
    std::vector<Address> addresses;
    for (const addrinfo* entry = first; entry != nullptr; entry = entry->ai_next) {
        if (const auto address = address_of(*entry->ai_addr)) {
            addresses.push_back(*address);
        }
    }
    return addresses;
}

std::string primary_name_of(const std::string& host) {
    const addrinfo hints{.ai_flags = AI_CANONNAME};
    addrinfo* found = nullptr;
    if (getaddrinfo(host.c_str(), nullptr, &hints, &found) != 0) {
        return {};
    }
    const Owner<addrinfo, freeaddrinfo> owner(found);
    return lowered(found->ai_canonname == nullptr ? "" : found->ai_canonname);
}

}  // namespace ds
