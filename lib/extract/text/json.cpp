#include <simdjson.h>

#include "extract/prose.hpp"
#include "extract/text/plain.hpp"

namespace ds {
namespace {

// The recursion is bounded, because simdjson rejects JSON that nests more than 1,024 levels deep.
void add_json(simdjson::dom::element value, Prose& prose) {
    if (simdjson::dom::object object; value.get(object) == simdjson::SUCCESS) {
        for (const auto [key, member] : object) {
            prose.add(key);
            prose.add(": ");
            add_json(member, prose);
        }
    } else if (simdjson::dom::array array; value.get(array) == simdjson::SUCCESS) {
        for (const simdjson::dom::element item : array) {
            add_json(item, prose);
        }
    } else if (std::string_view text; value.get(text) == simdjson::SUCCESS) {
        prose.add(text);
    } else if (!value.is_null()) {
        prose.add(simdjson::minify(value));
    }
    prose.paragraph();
}

// Handles text that simdjson rejects, such as JSON Lines, comments or very large numbers. Decodes
// the string literals and adds the rest unchanged.
void add_loosely(std::string_view text, simdjson::dom::parser& parser, Prose& prose) {
    while (!text.empty()) {
        const size_t open = std::min(text.find('"'), text.size());
        size_t end = open + 1;
        while (end < text.size() && text[end] != '"' && text[end] != '\n') {
            end += text[end] == '\\' ? 2 : 1;
        }
        const std::string_view literal = text.substr(open, end + 1 - open);
        std::string_view value;
        const bool decoded =
            parser.parse(literal.data(), literal.size()).get(value) == simdjson::SUCCESS;
        prose.add(text.substr(0, open));
        prose.add(decoded ? value : literal);
        text.remove_prefix(open + literal.size());
    }
}

}  // namespace

Content extract_json(std::string_view text) {
    simdjson::dom::parser parser;
    simdjson::dom::element root;
    Content content;
    Prose prose;
    if (parser.parse(text.data(), text.size()).get(root) != simdjson::SUCCESS) {
        add_loosely(text, parser, prose);
    } else {
        if (std::string_view title; root["title"].get(title) == simdjson::SUCCESS) {
            content.add("title", title);
        }
        add_json(root, prose);
    }
    prose.move_to(content);
    return content;
}

}  // namespace ds
