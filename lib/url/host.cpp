#include "url/host.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <unicode/uidna.h>

#include <array>

#include "base/owner.hpp"
#include "base/strings.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view forbidden_in_host = "\0\t\n\r #/:<>?@[\\]^|"sv;
constexpr EncodeSet forbidden_in_domain(" #/:<>?@[\\]^|%");

std::optional<std::string> parse_ipv6(std::string_view text) {
    std::array<uint16_t, 8> pieces{};
    if (contains(text, "\0"sv) || inet_pton(AF_INET6, std::string(text).c_str(), &pieces) != 1) {
        return std::nullopt;
    }

    // inet_ntop() would write a mapped IPv4 address with dots, which the standard does not.
    size_t gap = pieces.size();
    size_t gap_length = 1;
    for (size_t start = 0; start < pieces.size(); ++start) {
        size_t length = 0;
        while (start + length < pieces.size() && pieces[start + length] == 0) {
            ++length;
        }
        if (length > gap_length) {
            gap = start;
            gap_length = length;
        }
    }

    std::string out = "[";
    for (size_t i = 0; i < pieces.size(); ++i) {
        if (i == gap) {
            out += i == 0 ? "::" : ":";
            i += gap_length - 1;
        } else {
            out += fmt::format("{:x}{}", ntohs(pieces[i]), i + 1 < pieces.size() ? ":" : "");
        }
    }
    return out + "]";
}

// Parses a number in decimal, in octal (prefix 0) or in hexadecimal (prefix 0x). Returns 2^32 for
// any number that is too large for an address.
std::optional<uint64_t> parse_ipv4_number(std::string_view text) {
    if (text.empty()) {
        return std::nullopt;
    }
    int radix = 10;
    if (text.starts_with("0x")) {
        radix = 16;
        text.remove_prefix(2);
    } else if (text.starts_with('0')) {
        radix = 8;
    }

    uint64_t value = 0;
    for (const char c : text) {
        const int digit = hex_value(c);
        if (digit < 0 || digit >= radix) {
            return std::nullopt;
        }
        value = std::min(value * radix + digit, uint64_t{1} << 32);
    }
    return value;
}

bool ends_in_number(std::string_view labels) {
    const std::string_view last = labels.substr(labels.rfind('.') + 1);
    return !last.empty() && (std::ranges::all_of(last, is_digit) || parse_ipv4_number(last));
}

std::optional<std::string> parse_ipv4(std::string_view labels) {
    uint64_t address = 0;
    for (unsigned free_bits = 32; free_bits > 0; free_bits -= 8) {
        const bool last = !contains(labels, ".");
        const auto [label, rest] = cut(labels, '.');
        const auto number = parse_ipv4_number(label);
        if (!number || *number >> (last ? free_bits : 8) != 0) {
            return std::nullopt;
        }
        if (last) {
            address |= *number;
            return fmt::format("{}.{}.{}.{}", address >> 24, address >> 16 & 255,
                               address >> 8 & 255, address & 255);
        }
        address |= *number << (free_bits - 8);
        labels = rest;
    }
    return std::nullopt;
}

std::optional<std::string> domain_to_ascii(std::string_view domain) {
    if (std::ranges::all_of(domain, is_ascii)) {
        return lowered(domain);
    }

    constexpr uint32_t options =
        UIDNA_CHECK_BIDI | UIDNA_CHECK_CONTEXTJ | UIDNA_NONTRANSITIONAL_TO_ASCII;
    constexpr uint32_t tolerated = UIDNA_ERROR_EMPTY_LABEL | UIDNA_ERROR_LABEL_TOO_LONG |
                                   UIDNA_ERROR_DOMAIN_NAME_TOO_LONG | UIDNA_ERROR_LEADING_HYPHEN |
                                   UIDNA_ERROR_TRAILING_HYPHEN | UIDNA_ERROR_HYPHEN_3_4;
    std::array<char, 1024> ascii{};
    if (domain.size() > ascii.size()) {
        return std::nullopt;
    }

    UErrorCode status = U_ZERO_ERROR;
    const Owner<UIDNA, uidna_close> idna(uidna_openUTS46(options, &status));
    UIDNAInfo info = UIDNA_INFO_INITIALIZER;
    const int32_t size =
        uidna_nameToASCII_UTF8(idna.get(), domain.data(), static_cast<int32_t>(domain.size()),
                               ascii.data(), ascii.size(), &info, &status);
    if (U_FAILURE(status) != 0 || (info.errors & ~tolerated) != 0) {
        return std::nullopt;
    }
    return std::string(ascii.data(), static_cast<size_t>(size));
}

}  // namespace

std::optional<std::string> parse_host(std::string_view text, bool special) {
    if (text.starts_with('[')) {
        return text.ends_with(']') ? parse_ipv6(text.substr(1, text.size() - 2)) : std::nullopt;
    }
    if (!special) {
        if (text.find_first_of(forbidden_in_host) != std::string_view::npos) {
            return std::nullopt;
        }
        return percent_encoded(text, control_set);
    }

    auto domain = domain_to_ascii(percent_decoded(text));
    if (!domain || domain->empty() ||
        std::ranges::any_of(*domain, [](char c) { return forbidden_in_domain.has(c); })) {
        return std::nullopt;
    }
    std::string_view labels = *domain;
    if (labels.ends_with('.')) {
        labels.remove_suffix(1);
    }
    return ends_in_number(labels) ? parse_ipv4(labels) : domain;
}

}  // namespace ds
