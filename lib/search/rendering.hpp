// Writes a stored document for a reader. The document's own text stays text: it never becomes
// Markdown's markup or a terminal's command.
#pragma once

#include "record/document.hpp"

namespace ds {

enum class Rendering { markdown, text };

// Returns the title, the body and the other sections that a reader sees, without the margin.
std::string render(const Document& document, Rendering rendering);

}  // namespace ds
