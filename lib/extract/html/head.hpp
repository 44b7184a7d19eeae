// Reads what a page says about itself in meta and link elements.
#pragma once

#include "extract/content.hpp"
#include "extract/html/tokenizer.hpp"

namespace ds::html {

// Meta names beyond this number are ignored, so that one page cannot fill an index with sections.
constexpr size_t most_meta_names = 256;

// Returns the link in a refresh value such as "0; url='/new'", from a meta element or a header.
std::optional<RawLink> refresh_link(std::string_view value);

// Returns the first of a link's relations that ds follows, if any. `translated` is true if the link
// has an hreflang.
std::optional<LinkRel> followed_relation(std::string_view relations, std::string_view type,
                                         bool translated);

// For both functions, the tokenizer must be at the element's start tag.
void read_meta_element(const Tokenizer& tag, Content& content);
void read_link_element(const Tokenizer& tag, Content& content);

}  // namespace ds::html
