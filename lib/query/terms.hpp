// Turns a piece of typed text into query terms.
#pragma once

#include "query/query.hpp"

namespace ds {

// Returns all the words of the text as one phrase.
Wording wording_of(std::string_view text);

// Returns the terms of a text that has no spaces or quotes. Words that are tied together, as in
// max_size, stay one term. A list such as a,b gives several terms, and so does a run of Chinese,
// Japanese or Thai words. If `loosely` is true, a hyphen or slash also separates terms, as in
// well-known.
std::vector<Query> terms_of(std::string_view text, bool loosely);

}  // namespace ds
