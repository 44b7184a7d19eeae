#include "base/base64.hpp"

#include <array>
#include <cstdint>

namespace ds {
namespace {

constexpr std::string_view alphabet =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr uint8_t not_a_digit = 0xFF;

constexpr auto digit_values = [] {
    std::array<uint8_t, 256> values{};
    values.fill(not_a_digit);
    for (size_t i = 0; i < alphabet.size(); ++i) {
        values[static_cast<uint8_t>(alphabet[i])] = static_cast<uint8_t>(i);
    }
    return values;
}();

}  // namespace

void append_base64(std::string& out, std::string_view bytes) {
    const size_t start = out.size();
    out.resize(start + (bytes.size() + 2) / 3 * 4, '=');
    char* next = out.data() + start;

    for (size_t at = 0; at < bytes.size(); at += 3, next += 4) {
        const size_t count = std::min<size_t>(3, bytes.size() - at);
        uint32_t group = 0;
        for (size_t i = 0; i < count; ++i) {
            group |= uint32_t{static_cast<uint8_t>(bytes[at + i])} << (16 - 8 * i);
        }
        for (size_t i = 0; i <= count; ++i) {
            next[i] = alphabet[(group >> (18 - 6 * i)) & 63];
        }
    }
}

std::optional<std::string> decode_base64(std::string_view text) {
    text = text.substr(0, text.find_last_not_of("=\r\n") + 1);
    std::string bytes;
    bytes.reserve(text.size() / 4 * 3 + 2);

    uint32_t pending = 0;
    unsigned bits = 0;
    for (const char c : text) {
        const uint8_t value = digit_values[static_cast<uint8_t>(c)];
        if (value == not_a_digit) {
            if (c == '\n' || c == '\r') {
                continue;
            }
            return std::nullopt;
        }
        pending = pending << 6 | value;
        bits += 6;
        if (bits >= 8) {
            bits -= 8;
            bytes.push_back(static_cast<char>(pending >> bits));
        }
    }
    return bits == 6 ? std::nullopt : std::optional(std::move(bytes));
}

}  // namespace ds
