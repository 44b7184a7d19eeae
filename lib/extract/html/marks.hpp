// Reads what an element's attributes say about whether its text is main content.
#pragma once

#include <cstdint>

#include "extract/html/tokenizer.hpp"

namespace ds::html {

// If an element has several marks, the later one in this list wins.
enum class Mark : uint8_t {
    none,
    section,  // a division of the text, whose id is made of its heading
    article,
    links,       // margin if it is mostly links, as a menu of a site is and a menu of dishes is not
    header,      // margin if it has no prose, unless it lies within the main content
    trimming,    // margin if it has no prose
    aside,       // margin, unless it is plain text within the main content or under a heading
    apart,       // margin, unless it holds most of the page's prose
    hidden,      // margin, unless it has paragraphs, which a reader can probably unfold
    navigation,  // like `apart`, and even its headings are margin
    main,
    page_body,  // the page says that only such elements are to be indexed
    unwanted,   // the page says that this is not to be indexed
    chosen,     // by Content
    ignored,    // by IgnoreContent
};

// The attributes of a start tag that the extractor needs, found in one pass.
struct Traits {
    std::string_view id;
    std::string_view classes;
    std::string_view role;
    bool is_hidden = false;
    bool expands = false;      // it unfolds hidden text, as a question of an accordion does
    Mark stated = Mark::none;  // by an attribute that is meant for search engines

    // Of two attributes with one name the first counts, so it is read last.
    [[gnu::always_inline]] explicit Traits(std::span<const Attribute> attributes) {
        for (size_t i = attributes.size(); i-- > 0;) {
            if (attributes[i].is_named("class")) {
                classes = attributes[i].raw_value;
            } else if (attributes[i].is_named("id")) {
                id = attributes[i].raw_value;
            } else if (!attributes[i].is_named("href")) {
                read_rare(attributes[i]);
            }
        }
    }

    bool is_plain() const { return role.empty() && !is_hidden && !expands && stated == Mark::none; }

private:
    void read_rare(const Attribute& attribute);
};

// What the words of a class or an id say.
struct Hints {
    Mark mark = Mark::none;
    bool unfolds = false;     // a reader can open the hidden parts, as in tabs
    bool is_section = false;  // the element's id is likely to be made of its heading
    bool is_aid = false;      // a label such as "edit" or "skip to content", even within a line
};

// A site repeats a few classes on all its pages, so each thread caches the results.
Hints hints_of(std::string_view names);

Mark mark_of_role(std::string_view role);

// Returns true for a comment such as "googleoff: all", which starts text that is not to be indexed.
// Returns false for a comment that ends such text, and nothing for any other comment.
std::optional<bool> starts_unwanted_text(std::string_view comment);

}  // namespace ds::html
