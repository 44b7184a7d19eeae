#include "extract/html/reference.hpp"

#include <array>

#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "text/charset.hpp"

namespace ds::html {
namespace {

// The members are arrays, not pointers, so that the loader need not relocate the table at start-up.
struct Entity {
    std::array<char, 33> name;
    std::array<char, 7> text;
};

constexpr auto entities = std::to_array<Entity>({
#include "entities.inc"
});

constexpr size_t longest_name = 32;
constexpr size_t longest_without_semicolon = 6;

const Entity* find_entity(std::string_view name) {
    const auto name_of = [](const Entity& entity) { return std::string_view(entity.name.data()); };
    const auto* found = std::ranges::lower_bound(entities, name, {}, name_of);
    return found != entities.end() && name_of(*found) == name ? found : nullptr;
}

// append_named() and append_numeric() return the number of bytes that they used after the
// ampersand, or 0 if there is no reference.
size_t append_named(std::string& out, std::string_view rest, Context context) {
    size_t letters = 0;
    while (letters < std::min(rest.size(), longest_name) && is_alnum(rest[letters])) {
        ++letters;
    }
    if (rest.substr(letters).starts_with(';')) {
        if (const Entity* entity = find_entity(rest.substr(0, letters + 1))) {
            out += entity->text.data();
            return letters + 1;
        }
    }

    for (size_t size = std::min(letters, longest_without_semicolon); size > 1; --size) {
        if (const Entity* entity = find_entity(rest.substr(0, size))) {
            // In a URL, "&copy=1" is a query parameter, not a reference.
            const bool continues = size < letters || rest.substr(size).starts_with('=');
            if (context == Context::attribute && continues) {
                return 0;
            }
            out += entity->text.data();
            return size;
        }
    }
    return 0;
}

size_t append_numeric(std::string& out, std::string_view rest) {
    constexpr char32_t beyond_unicode = 0x110000;
    const int radix = starts_with_nocase(rest, "#x") ? 16 : 10;
    const size_t start = radix == 16 ? 2 : 1;

    char32_t code = 0;
    size_t end = start;
    for (; end < rest.size() && hex_value(rest[end]) >= 0 && hex_value(rest[end]) < radix; ++end) {
        code = std::min<char32_t>(code * radix + hex_value(rest[end]), beyond_unicode);
    }
    if (end == start) {
        return 0;
    }

    if (code >= 0x80 && code < 0xA0) {
        // Authors use these numbers to mean the characters of windows-1252, not control codes.
        static const auto controls = [] {
            std::array<std::string, 0x20> texts;
            for (size_t i = 0; i < texts.size(); ++i) {
                texts[i] =
                    decode(std::string(1, static_cast<char>(0x80 + i)), western_charset).text;
            }
            return texts;
        }();
        out += controls[code - 0x80];
    } else {
        const bool invalid =
            code == 0 || code == beyond_unicode || (code >= 0xD800 && code < 0xE000);
        append_code_point(out, invalid ? replacement_character : code);
    }
    return rest.substr(end).starts_with(';') ? end + 1 : end;
}

}  // namespace

size_t append_reference(std::string& out, std::string_view input, size_t at, Context context) {
    const std::string_view rest = input.substr(at + 1);
    const size_t used =
        rest.starts_with('#') ? append_numeric(out, rest) : append_named(out, rest, context);
    if (used == 0) {
        out += '&';
    }
    return at + 1 + used;
}

}  // namespace ds::html
