// Decides what a record and an Access line do to a page's rights.
#pragma once

#include "ledger/page.hpp"

namespace ds {

// A record with a document replaces the page's rights, but only an Access line ends the rights of
// its file. Any other record changes only the kinds of
// rights that it states. Rights that are malformed or missing close the page, with a warning.
void update_rights(Page& page, const Record& record, const AccessRule& rule);

// Applies a changed Access line. A file whose rights have not been read yet is closed.
void apply_rule(Page& page, const AccessRule& rule);

// Adds the gates of `other` to the page.
void narrow_rights(Page& page, const Page& other);

// Returns the page's warning that it is closed, or an empty string.
std::string_view rights_warning(const Page& page);

}  // namespace ds
