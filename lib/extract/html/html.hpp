// Extracts the text, sections and links of an HTML page.
#pragma once

#include <optional>
#include <string_view>

#include "config/selector.hpp"
#include "extract/content.hpp"
#include "text/charset.hpp"

namespace ds {

// Says how to divide a page into body and margin. The selectors may be null.
struct PageRules {
    bool divided = true;
    const Selectors* content = nullptr;
    const Selectors* ignored = nullptr;
};

// For markup that has no menus around it, such as a mail message or a chapter of a book.
constexpr PageRules whole_page{.divided = false};

// `text` must be valid UTF-8.
Content extract_html(std::string_view text, const PageRules& rules = {});

// Like extract_html(), but <script/> and <title/> are complete elements.
Content extract_xhtml(std::string_view text, const PageRules& rules = {});

// Returns the charset that a meta element names, or else the one in the XML declaration.
std::optional<Charset> declared_html_charset(std::string_view bytes);

}  // namespace ds
