// Sets the variables for the filters that a visitor can choose, and for those that are chosen.
#pragma once

#include "serve/filters.hpp"
#include "serve/page/frame.hpp"

namespace ds {

void add_facets(const PageContext& context, const Tally& tally, Variables page);

// Returns a text such as "Language: German".
std::string filter_label(const PageContext& context, const SearchFilter& filter);

// Adds the chosen filters and the chosen order, each with a link that removes it.
void add_chosen(const PageContext& context, Variables page);

}  // namespace ds
