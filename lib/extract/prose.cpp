#include "extract/prose.hpp"

#include "base/utf8.hpp"

namespace ds {

void Content::add(std::string_view section, std::string_view text) {
    if (std::string value = collapse_spaces(text); !value.empty()) {
        add_value(fields, section, std::move(value));
    }
}

void Prose::mark_heading(size_t start) {
    list_heading(body_.since(start));
    separate();
}

void Prose::list_heading(std::string_view text) {
    constexpr size_t longest = 1000;
    if (!text.empty()) {
        headings_.emplace_back(utf8_prefix(text, longest));
    }
}

void Prose::move_to(Content& content) {
    if (!headings_.empty()) {
        content.fields.push_back({"headings", std::move(headings_), true});
    }
    if (std::string body = body_.take(); !body.empty()) {
        add_value(content.fields, "body", std::move(body));
    }
}

}  // namespace ds
