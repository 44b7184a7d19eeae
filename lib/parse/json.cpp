#include <simdjson.h>

#include "parse/plain.hpp"
#include "parse/prose.hpp"

namespace ds {
namespace {

// simdjson has refused what nests more than 1,024 deep.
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
    prose.separate();
}

}  // namespace

Content extract_json(std::string_view text) {
    simdjson::dom::parser parser;
    simdjson::dom::element root;
    if (const auto error = parser.parse(text.data(), text.size()).get(root);
        error != simdjson::SUCCESS) {
        Content content = extract_plain(text);
        content.warnings.push_back(fmt::format("it is read as plain text, not as JSON: {}",
                                               simdjson::error_message(error)));
        return content;
    }

    Content content;
    if (std::string_view title; root["title"].get(title) == simdjson::SUCCESS) {
        content.add("title", title);
    }
    Prose prose;
    add_json(root, prose);
    prose.move_to(content);
    return content;
}

}  // namespace ds
