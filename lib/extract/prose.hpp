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

    // What was added since size() was `start` is a heading too.
    void mark_heading(size_t start);
    // Lists a heading that is in the body already, or is not to be.
    void list_heading(std::string_view text);

    void move_to(Content& content);

private:
    TextBuilder body_;
    std::vector<std::string> headings_;
};

}  // namespace ds
