// What the server says to programs: JSON, and the description that browsers add as a search engine.
#pragma once

#include "serve/inquiry.hpp"

namespace ds {

std::string results_json(std::string_view query, const SearchOptions& options,
                         const Results& results);
std::string error_json(std::string_view message);

// In the form of OpenSearch's suggestions.
std::string completions_json(std::string_view query, std::span<const std::string> completions);

// `root` is the absolute URL of the search page.
std::string opensearch_description(std::string_view title, std::string_view root);

// For HTML and XML, in text and in quoted attributes.
std::string escaped_markup(std::string_view text);

}  // namespace ds
