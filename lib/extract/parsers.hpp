// The function behind each parser that the table of formats names.
#pragma once

#include <variant>

#include "extract/reader.hpp"

namespace ds {

// It gets the body as UTF-8.
struct TextParser {
    Content (*extract)(std::string_view text);
    // Finds the charset that the body itself declares, if the format has a way to.
    std::optional<Charset> (*declared_charset)(std::string_view bytes) = nullptr;
};

// It gets the body as it is, and may have the reader read what is packed within it.
using ByteParser = Content (*)(const Body& body, Reader& reader);

using AnyParser = std::variant<std::monostate, TextParser, ByteParser>;

AnyParser parser_for(std::string_view type);

}  // namespace ds
