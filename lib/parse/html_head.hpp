// What a page says about itself in meta and link elements.
#pragma once

#include "parse/content.hpp"
#include "parse/html_tokenizer.hpp"

namespace ds::html {

// Further names are passed over, so that one page cannot fill an index with sections.
constexpr size_t most_meta_names = 256;

// For each of these the tokenizer is at the element's start tag.
void read_meta_element(const Tokenizer& tag, Content& content);
void read_link_element(const Tokenizer& tag, Content& content);

}  // namespace ds::html
