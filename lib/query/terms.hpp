// From a piece of typed text to the terms that it asks for.
#pragma once

#include "query/query.hpp"

namespace ds {

// All its words as one phrase.
Wording wording_of(std::string_view text);

// For text without spaces or quotes. Words that are tied together stay one term; a list and a
// run of Chinese, Japanese or Thai words give several. So does well-known, if `loosely`.
std::vector<Query> terms_of(std::string_view text, bool loosely);

}  // namespace ds
