// Finds the names that a document defines: its headings, the terms of its definition lists, and the
// ids of places in it.
#pragma once

#include <functional>

#include "record/document.hpp"

namespace ds {

// Visits the result of definition_key() for each name, and the name's place in the body.
void each_definition(const Document& document,
                     const std::function<void(const std::string& key, size_t at)>& visit);

// Returns the distinct keys, separated by spaces.
std::string definition_keys(const Document& document);

}  // namespace ds
