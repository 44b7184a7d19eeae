// How terms that were typed in a row are taken, for the documents of one language.
#pragma once

#include "query/query.hpp"
#include "text/language.hpp"

namespace ds {

// Stop words are no longer required, and neighbours earn a bonus for standing close together.
Query read_in(Language language, Query query);

}  // namespace ds
