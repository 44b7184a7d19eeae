#include "base/json_writer.hpp"

#include <fmt/core.h>

#include <array>
#include <cstring>

#include "base/base64.hpp"
#include "base/scan.hpp"

namespace ds {
namespace {

struct Escape {
    std::array<char, 7> text{};
    uint8_t size = 0;
};

// How each byte is written in a JSON string.
constexpr auto escapes = [] {
    constexpr std::string_view hex = "0123456789abcdef";
    std::array<Escape, 256> table{};
    for (size_t c = 0; c < table.size(); ++c) {
        table[c] = c < 0x20 ? Escape{{'\\', 'u', '0', '0', hex[c >> 4], hex[c & 15]}, 6}
                            : Escape{{static_cast<char>(c)}, 1};
    }
    table['"'] = {{'\\', '"'}, 2};
    table['\\'] = {{'\\', '\\'}, 2};
    table['\n'] = {{'\\', 'n'}, 2};
    table['\r'] = {{'\\', 'r'}, 2};
    table['\t'] = {{'\\', 't'}, 2};
    return table;
}();

char* escape_byte(char c, char* out) {
    const Escape& escape = escapes[static_cast<unsigned char>(c)];
    std::memcpy(out, &escape, sizeof escape);
    return out + escape.size;
}

// HTML needs an escape every few bytes, so this copies whole vectors and then overwrites parts of
// them. `out` must have room for six bytes per byte of `text`, plus one vector.
char* escape(std::string_view text, char* out) {
    size_t at = 0;
#if defined(__SSE2__)
    for (; at + 2 * sse2::width <= text.size(); at += sse2::width) {
        const char* in = text.data() + at;
        const __m128i bytes = sse2::load(in);
        uint32_t special = sse2::bits(sse2::at_most(bytes, 0x1F) | sse2::equal(bytes, '"') |
                                      sse2::equal(bytes, '\\'));
        size_t done = 0;
        for (; special != 0; special &= special - 1) {
            const auto next = static_cast<size_t>(std::countr_zero(special));
            std::memcpy(out, in + done, sse2::width);
            out = escape_byte(in[next], out + (next - done));
            done = next + 1;
        }
        std::memcpy(out, in + done, sse2::width);
        out += sse2::width - done;
    }
#endif
    for (; at < text.size(); ++at) {
        out = escape_byte(text[at], out);
    }
    return out;
}

void append_quoted(std::string& out, std::string_view text) {
    constexpr size_t piece = 4096;
    std::array<char, 6 * piece + 32> escaped;

    out += '"';
    for (size_t at = 0; at < text.size(); at += piece) {
        const char* end = escape(text.substr(at, piece), escaped.data());
        out.append(escaped.data(), static_cast<size_t>(end - escaped.data()));
    }
    out += '"';
}

}  // namespace

JsonWriter& JsonWriter::key(std::string_view name) {
    value(name);
    out_ += ':';
    after_value_ = false;
    return *this;
}

JsonWriter& JsonWriter::value(std::string_view text) {
    separate();
    append_quoted(out_, text);
    return *this;
}

JsonWriter& JsonWriter::value(double number) {
    return raw(fmt::format("{:.7g}", number));
}

JsonWriter& JsonWriter::base64(std::string_view bytes) {
    separate();
    out_ += '"';
    append_base64(out_, bytes);
    out_ += '"';
    return *this;
}

JsonWriter& JsonWriter::raw(std::string_view json) {
    separate();
    out_ += json;
    return *this;
}

JsonWriter& JsonWriter::open(char bracket) {
    separate();
    out_ += bracket;
    after_value_ = false;
    return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
    out_ += bracket;
    after_value_ = true;
    return *this;
}

void JsonWriter::separate() {
    if (after_value_) {
        out_ += ',';
    }
    after_value_ = true;
}

}  // namespace ds
