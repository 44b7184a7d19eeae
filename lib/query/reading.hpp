// Decides how to interpret terms that were typed in a row, for the documents of one language.
#pragma once

#include "query/query.hpp"
#include "text/language.hpp"

namespace ds {

// Returns the query with its stop words made optional, and with bonuses for neighbouring terms that
// are close together in a document.
Query read_in(Language language, Query query);

}  // namespace ds
