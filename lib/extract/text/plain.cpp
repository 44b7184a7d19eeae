#include "extract/text/plain.hpp"

namespace ds {

// The text keeps its line breaks, which show its structure.
Content extract_plain(std::string_view text) {
    Content content;
    add_value(content.fields, "body", std::string(text));
    return content;
}

}  // namespace ds
