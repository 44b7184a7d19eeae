// Finds the names that a document defines: its headings, the terms of its definition lists, and the
// ids of places in it.
#pragma once

#include <optional>

#include "record/document.hpp"

namespace ds {

// Returns the distinct results of definition_key() for the names, separated by spaces. A document
// that defines anything also defines the name of its file.
std::string definition_keys(const Document& document, std::string_view file_name);

// Returns the first place in the body at which the name is defined. `blocks` must fit the body.
std::optional<size_t> find_definition(const Document& document, const Blocks& blocks,
                                      std::string_view name);

}  // namespace ds
