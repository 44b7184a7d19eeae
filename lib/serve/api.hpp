// Formats the server's responses to programs: JSON, and the description with which a browser adds
// ds as a search engine.
#pragma once

#include "serve/inquiry.hpp"

namespace ds {

std::string results_json(std::string_view query, const SearchOptions& options,
                         const Results& results);
std::string error_json(std::string_view message);

// Returns the completions in the format of OpenSearch suggestions.
std::string completions_json(std::string_view query, std::span<const std::string> completions);

// `root` is the absolute URL of the search page.
std::string opensearch_description(std::string_view title, std::string_view root,
                                   std::string_view more_parameters);

// Escapes text for HTML and XML. The result is also safe in a quoted attribute.
std::string escaped_markup(std::string_view text);

}  // namespace ds
