// Sets the variables of a hit, and of the page that shows a hit's stored text.
#pragma once

#include "serve/file_search.hpp"
#include "serve/page/frame.hpp"

namespace ds {

void add_hits(const PageContext& context, const Results& results, size_t offset, Variables page);

void add_stored_text(const PageContext& context, const Hit& hit, Variables page);

void add_name_hits(const PageContext& context, const FileResults& results, Variables page);

}  // namespace ds
