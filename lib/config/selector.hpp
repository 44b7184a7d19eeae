// Parses the CSS selectors of Content and IgnoreContent.
#pragma once

#include <string>
#include <vector>

#include "config/lexer.hpp"

namespace ds {

// A test of one attribute. A class and an id are such tests too.
struct AttributeTest {
    enum class Kind { exists, equals, has_word, starts, ends, contains };

    std::string name;  // in lower case
    Kind kind = Kind::exists;
    std::string text;

    bool passes(std::string_view value) const;
};

// What one element must be, such as div.note[lang].
struct ElementTest {
    std::string tag;  // in lower case; empty for any
    std::vector<AttributeTest> attributes;
};

struct Selectors {
    std::string text;
    // Each selector lists the tests for an element's ancestors, and then the test for the element.
    std::vector<std::vector<ElementTest>> all;
};

constexpr size_t most_element_tests = 1000;

// An empty text gives no selectors. Throws an Error that names `where` if the text is malformed.
Selectors parse_selectors(std::string_view text, const Location& where);

}  // namespace ds
