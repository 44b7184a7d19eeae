// Tells the pages of a DokuWiki or a MediaWiki from its histories, editors and other functions.
#pragma once

#include "record/record.hpp"

namespace ds {

enum class WikiView {
    none,  // the record is not from a wiki that ds knows
    page,
    other,  // a list of pages, a function, or a page that does not exist
};

// Marks the record's links to the wiki's functions as LinkRel::tool, and adds a link to its list of
// all pages, because many pages of a wiki have no link to them. `html` is the record's body.
WikiView sort_wiki_links(Record& record, std::string_view generator, std::string_view html);

}  // namespace ds
