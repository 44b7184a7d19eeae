// Finds the "not found" pages that a site serves with status 200.
//
// The run asks for a URL that cannot exist. A page that says the same as the answer is no document.
#pragma once

#include "crawl/controls.hpp"

namespace ds {

bool has_not_found_title(const Record& record);

// Asks for a made-up name in `folder`, with the same ending as the page's. The result is whether
// that queued a request.
bool ask_for_missing_page(RunLog& log, const Page& page, std::string_view folder);

// The deepest folder that holds all these pages.
std::string common_folder(std::span<const Page> pages);

// For the copies at the end of a trap. Perhaps only one folder of their site answers for pages that
// do not exist.
void ask_for_missing_pages_near(RunLog& log, std::span<const Page> copies);

// Takes their documents from the pages that say what a made-up URL said. A document from an
// earlier run goes only through the deletion guard.
void drop_missing_pages(RunLog& log, int64_t run);

}  // namespace ds
