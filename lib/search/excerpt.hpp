// Cuts a short piece of text around a match, made of whole sentences where they are short enough.
#pragma once

#include "search/body_layout.hpp"

namespace ds {

// The result is on one line. It has an ellipsis on each side where a sentence is cut.
std::string excerpt(const BodyLayout& layout, Span core);

// A few words around a match, by which a browser can find the place.
struct Quotation {
    std::string text;
    std::string before;  // the end of the block before it, if the text alone is too short to tell
};

Quotation quotation(const BodyLayout& layout, Span match);

}  // namespace ds
