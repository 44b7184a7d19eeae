// Gives sections, sources and addresses the short names that a colleague knows.
#pragma once

#include "query/limit.hpp"
#include "serve/phrasebook.hpp"

namespace ds {

// Returns an empty text for a section that only ds or a program has any use for.
std::string section_label(std::string_view section, const Phrasebook& words);

// Returns the end of each source's address, as short as tells it from the others.
std::vector<std::string> source_labels(std::span<const std::string> sources,
                                       const Phrasebook& words);

// `value` is that of the facet's parameter.
std::string facet_label(Facet facet, const std::string& value, const Phrasebook& words);

// Returns a text such as "wiki.example › hr › leave".
std::string place_label(std::string_view url, const Phrasebook& words);

}  // namespace ds
