// What a page says about itself in meta and link elements.
#pragma once

#include "extract/content.hpp"
#include "extract/html/tokenizer.hpp"

namespace ds::html {

// Further names are passed over, so that one page cannot fill an index with sections.
constexpr size_t most_meta_names = 256;

// The value is like "0; url='/new'", in a meta element or in a header.
std::optional<RawLink> refresh_link(std::string_view value);

// Which of a link's relations ds follows, if any. `translated` says that it has an hreflang.
std::optional<LinkRel> followed_relation(std::string_view relations, std::string_view type,
                                                  bool translated);

// For each of these the tokenizer is at the element's start tag.
void read_meta_element(const Tokenizer& tag, Content& content);
void read_link_element(const Tokenizer& tag, Content& content);

}  // namespace ds::html
