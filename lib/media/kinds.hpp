// Names the kinds of document that people know, each of which stands for several media types.
#pragma once

#include "base/names.hpp"

namespace ds {

enum class DocumentKind : uint8_t {
    other,
    unknown,  // the document has no type
    web_page,
    pdf,
    word,
    spreadsheet,
    slides,
    message,
    plain_text,
    markdown,
    ebook,
    image,
    audio,
    video,
    archive,
    data,
};

inline constexpr auto document_kind_names = names_for<DocumentKind>(
    "other", "unknown", "webpage", "pdf", "word", "spreadsheet", "slides", "message", "plaintext",
    "markdown", "ebook", "image", "audio", "video", "archive", "data");

DocumentKind kind_of_type(std::string_view type);

// Returns the name without capitals, spaces and hyphens, which is how kinds are compared.
std::string kind_key(std::string_view name);

// Also knows other everyday names, such as "Excel".
std::optional<DocumentKind> kind_named(std::string_view name);

}  // namespace ds
