// Picks the passage of a document that best shows why it matched, and marks the matches in it.
#pragma once

#include "record/document.hpp"
#include "search/excerpt.hpp"
#include "search/sought.hpp"

namespace ds {

// How a link leads to a place in a document.
struct Landing {
    std::string anchor;        // the nearest id above the place
    Quotation quotation;       // only for a web page, if the anchor is far away
    std::optional<size_t> at;  // the place in the body
};

// `at` is a place in the body, which `layout` describes.
Landing landing_at(const Document& document, const BodyLayout& layout, size_t at);

struct Snippet {
    std::string text;  // plain, on one line
    std::vector<Span> marks;
    Landing landing;
};

// Returns the whole text with its matches marked.
Snippet marked_text(std::string text, std::string_view section, Sought& sought);

// What the index knows about one document and the query.
struct TermFindings {
    std::vector<std::string> missing;  // the labels of the terms that the document lacks
    bool defines = false;              // the document defines the query's words
    std::optional<size_t> closest;     // the passage by whose meaning the document was found
};

Snippet make_snippet(const Document& document, Sought& sought, const TermFindings& findings);

}  // namespace ds
