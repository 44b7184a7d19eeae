// Sets the variables for each state of the page, besides those of its frame.
#pragma once

#include "serve/file_search.hpp"
#include "serve/filters.hpp"
#include "serve/page/frame.hpp"

namespace ds {

// Adds the menu of sections and the inputs that keep the filters.
void add_search_form(const PageContext& context, const Engine* engine, Variables page);

struct SearchOutcome {
    SearchOptions options;
    Results results;
    std::optional<HiddenMatches> hidden;
};

// A template that does not show the statements gets them as part of the warning.
void add_search_results(const PageContext& context, const SearchOutcome& outcome,
                        bool shows_statements, Variables page);

void add_files_form(const PageContext& context, Variables page);
void add_file_results(const PageContext& context, const FileResults& results, size_t queue_position,
                      Variables page);

}  // namespace ds
