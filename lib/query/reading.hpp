// Decides how to interpret terms that were typed in a row, for the documents of one language.
#pragma once

#include "query/query.hpp"
#include "text/language.hpp"

namespace ds {

// Returns the query with its stop words made optional, and with bonuses for a document that has its
// terms close together or defines them.
Query read_in(Language language, Query query);

}  // namespace ds
