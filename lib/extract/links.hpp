// Turns the links that a parser found into the links of a record.
#pragma once

#include "extract/content.hpp"
#include "text/charset.hpp"

namespace ds {

constexpr size_t longest_link = 8192;
constexpr size_t most_link_bytes = size_t{32} << 20;

// Returns the links resolved against the base, normalised and without repeats. Links with a scheme
// that ds cannot fetch, such as mailto:, are left out. Adds a warning to the content if the links
// exceed most_link_bytes.
std::vector<Link> resolve_links(Content& content, std::string_view page_url, Charset charset);

}  // namespace ds
