// Collects a body and its headings.
#pragma once

#include "extract/content.hpp"
#include "text/text_builder.hpp"

namespace ds {

class Prose {
public:
    void add(std::string_view text) { body_.append(text); }
    void separate() { body_.separate(); }
    size_t size() const { return body_.size(); }

    // Makes a heading of the text that was added since size() returned `start`.
    void mark_heading(size_t start);
    // Adds a heading to the list of headings, but not to the body.
    void list_heading(std::string_view text);

    void move_to(Content& content);

private:
    TextBuilder body_;
    std::vector<std::string> headings_;
};

}  // namespace ds
