#include "url/percent.hpp"

#include <optional>

#include "base/strings.hpp"

namespace ds {
namespace {

void append_escape(std::string& out, char c) {
    constexpr std::string_view hex = "0123456789ABCDEF";
    const auto byte = static_cast<unsigned char>(c);
    out += {'%', hex[byte >> 4], hex[byte & 15]};
}

std::optional<char> escape_at(std::string_view text, size_t at) {
    if (text[at] != '%' || at + 2 >= text.size()) {
        return std::nullopt;
    }
    const int high = hex_value(text[at + 1]);
    const int low = hex_value(text[at + 2]);
    if (high < 0 || low < 0) {
        return std::nullopt;
    }
    return static_cast<char>(high * 16 + low);
}

}  // namespace

void append_encoded(std::string& out, std::string_view bytes, const EncodeSet& set) {
    size_t done = 0;
    for (size_t at = 0; at < bytes.size(); ++at) {
        if (set.has(bytes[at])) {
            out += bytes.substr(done, at - done);
            append_escape(out, bytes[at]);
            done = at + 1;
        }
    }
    out += bytes.substr(done);
}

std::string percent_encoded(std::string_view bytes, const EncodeSet& set) {
    std::string out;
    append_encoded(out, bytes, set);
    return out;
}

std::string percent_decoded(std::string_view text) {
    std::string out;
    out.reserve(text.size());
    for (size_t at = 0; at < text.size(); ++at) {
        const auto escaped = escape_at(text, at);
        out += escaped.value_or(text[at]);
        at += escaped ? 2 : 0;
    }
    return out;
}

std::string with_plain_escapes(std::string_view text) {
    std::string out;
    for (size_t at = 0; at < text.size(); ++at) {
        if (text[at] != '%') {
            out += text[at];
            continue;
        }
        const auto byte = escape_at(text, at);
        if (!byte) {
            return std::string(text);
        }
        if (is_alnum(*byte) || contains("-._~", {&*byte, 1})) {
            out += *byte;
        } else {
            append_escape(out, *byte);
        }
        at += 2;
    }
    return out;
}

}  // namespace ds
