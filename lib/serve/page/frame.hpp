// Sets the variables that every state of the page has: its name, its form and its links.
#pragma once

#include "serve/catalog.hpp"
#include "serve/inquiry.hpp"
#include "serve/page/template.hpp"
#include "serve/static_files.hpp"

namespace ds {

// The ways in which the server lets a reader open a hit.
struct Openings {
    bool copies = true;      // by /doc
    bool originals = false;  // by /original
};

struct PageSettings {
    std::string title;  // if empty, the word for "Search"
    Branding branding;
    Openings openings;
};

// What all parts of one page need.
struct PageContext {
    const PageSettings& settings;
    const Parameters& parameters;
    const Phrasebook& words;
    std::string root;  // the prefix of the routes; empty or ending in a slash

    // Returns a link to the route. The empty route is the search page.
    std::string link(std::string_view route, const Parameters& given) const;
};

enum class PageMode { documents, files };

void add_frame(const PageContext& context, Catalog& catalog, PageMode mode, Variables page);

// Adds one option of a menu.
void add_choice(Variables page, const std::string& menu, std::string_view value,
                std::string_view label, std::string_view chosen);

// Adds the parameters as hidden inputs, so that a form keeps them.
void add_hidden(const PageContext& context, std::initializer_list<std::string_view> names,
                const std::string& list, Variables page);

struct ResultRange {
    uint64_t total;
    size_t offset;
    size_t page_size;
    size_t deepest_offset;
};

// Adds the state of the page, the count and the links to other pages.
void add_range(const PageContext& context, const ResultRange& range, Variables page);

// `orders` are values of the parameter "sort". The first is the default.
void add_orders(const PageContext& context, std::initializer_list<std::string_view> orders,
                Variables page);

}  // namespace ds
