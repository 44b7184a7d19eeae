// Maps a media type to the function that parses it, using the table of formats.
#pragma once

#include <variant>

#include "extract/html/html.hpp"
#include "extract/reader.hpp"

namespace ds {

// A parser that gets the body as UTF-8.
struct TextParser {
    Content (*extract)(std::string_view text, const PageRules& rules);
    // Returns the charset that the body itself declares. Null if the format cannot declare one.
    std::optional<Charset> (*declared_charset)(std::string_view bytes) = nullptr;
};

// Adapts a parser for a format that has no margin.
template <Content (*extract)(std::string_view)>
Content undivided(std::string_view text, const PageRules& /*rules*/) {
    return extract(text);
}

// A parser that gets the raw body. It may use the reader to read what is packed within the body.
using ByteParser = Content (*)(const Body& body, Reader& reader);

using AnyParser = std::variant<std::monostate, TextParser, ByteParser>;

AnyParser parser_for(std::string_view type);

}  // namespace ds
