// Classifies HTML elements for text extraction, and tracks which elements are open.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "extract/html/marks.hpp"

namespace ds::html {

// What the extractor does for an element besides laying it out.
enum class Role : uint8_t {
    plain,
    anchor,
    annotation,  // ruby text: rp, rt
    base,
    cell,
    code,
    entry,     // dd, dt, option
    embedded,  // embed, frame
    foreign,   // svg, math
    heading,
    iframe,
    image,
    input,
    item,
    line_break,
    link,
    list,
    meta,
    numbered_list,
    object,
    paragraph,
    plaintext,
    root,
    row,
    script,
    shown_rawtext,
    subscript,  // also a superscript
    table,
    template_content,
    textarea,
    title,
    unknown,
    unshown_rawtext,
};

enum class Layout : uint8_t {
    block,   // starts a paragraph
    word,    // part of a line that separates words, such as button
    phrase,  // part of a line that may lie within a word, such as b
    empty,   // has no content or end tag, and separates words, such as img
    marker,  // has no content or end tag, and does not separate words: wbr
};

// The alignment lets an element be passed in one register.
struct alignas(8) Element {
    uint16_t id;  // different unknown names may have the same id
    Role role;
    Layout layout;
    Mark mark;  // what the element's name says about its text
};

constexpr size_t element_ids = 1024;

// `key` is the name_key() of a name in lower case.
Element find_element(uint64_t key);

// A simplified stack of open elements, which tells where an element ends. Its total time is linear
// in the number of tags.
class OpenElements {
public:
    size_t depth() const { return stack_.size(); }

    void open(Element element) {
        stack_.push_back(element.id);
        ++counts_[element.id];
    }

    bool has(Element element) const { return counts_[element.id] > 0; }

    // Closes the innermost open element with this id, and all elements inside it. Does nothing if
    // no such element is open.
    void close(Element element) {
        for (bool found = counts_[element.id] == 0; !found;) {
            found = stack_.back() == element.id;
            pop();
        }
    }

    void close_down_to(size_t depth) {
        while (stack_.size() > depth) {
            pop();
        }
    }

private:
    void pop() {
        --counts_[stack_.back()];
        stack_.pop_back();
    }

    std::vector<uint16_t> stack_;
    std::array<uint32_t, element_ids> counts_{};
};

}  // namespace ds::html
