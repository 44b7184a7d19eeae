// Finds the "not found" pages that a site serves with status 200.
//
// The run requests a URL that cannot exist. A page with the same text as the answer is not indexed.
#pragma once

#include "crawl/controls.hpp"

namespace ds {

bool has_not_found_title(const Record& record);

// Requests a made-up name in `folder`, with the same extension as the page. Returns true if a new
// request was queued.
bool ask_for_missing_page(RunLog& log, const Page& page, std::string_view folder);

// Returns the deepest folder that contains all the pages.
std::string common_folder(std::span<const Page> pages);

// Requests made-up names in the folders around the copies at the end of a trap, because a site may
// answer 200 for missing pages in only one folder.
void ask_for_missing_pages_near(RunLog& log, std::span<const Page> copies);

// Removes the documents of the pages that have the same text as a made-up URL. The removal of a
// document from an earlier run has to pass the deletion guard.
void drop_missing_pages(RunLog& log, int64_t run);

}  // namespace ds
