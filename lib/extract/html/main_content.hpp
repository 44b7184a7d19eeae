// Decides which text of a page is its main content and which is margin. ds-parse(1) gives the
// rules.
#pragma once

#include <vector>

#include "extract/html/marks.hpp"

namespace ds::html {

using BoxId = uint32_t;

// An element that may be main content or margin as a whole. A box comes after its parent, and box 0
// is the whole page.
struct Box {
    BoxId parent = 0;
    Mark mark = Mark::none;
    bool is_margin = false;
};

// A stretch of text within one paragraph and one box.
struct Run {
    uint32_t size = 0;
    uint32_t link_size = 0;  // how many of its bytes are the text of links
    uint32_t links = 0;
    BoxId box = 0;
    uint8_t heading_level = 0;  // 0 outside headings
    bool is_unwanted = false;   // it is between comments such as googleoff and googleon
    bool is_margin = false;
};

// Sets is_margin in the boxes and the runs, in time proportional to their number.
void find_margin(std::span<Box> boxes, std::span<Run> runs);

}  // namespace ds::html
