// Writes the blocks of a stored document as HTML and as JSON. The document's text stays text.
#pragma once

#include "search/hit.hpp"

namespace ds {

// The block that answers the query best gets the id "passage".
std::string blocks_html(std::span<const ShownBlock> blocks);

std::string document_json(const Hit& hit);

}  // namespace ds
