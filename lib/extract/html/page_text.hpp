// Collects the text of a page, and divides it into body and margin at the end.
#pragma once

#include "extract/html/main_content.hpp"
#include "extract/prose.hpp"

namespace ds::html {

class PageText {
public:
    Prose& prose() { return prose_; }

    void reserve_for(size_t page_bytes);

    // The new box becomes the current one. Beyond a million boxes, this does nothing.
    void open_box(Mark mark);
    // Makes an enclosing box the current one again.
    void return_to(BoxId box) {
        box_ = box;
        needs_run_ = true;
    }
    BoxId box() const { return box_; }
    // Takes the mark from a box whose end tag is missing, since it then holds the rest of the page.
    void doubt(BoxId box);

    void set_unwanted(bool unwanted);
    void set_heading_level(uint8_t level) { heading_level_ = level; }

    // `link` is a number that differs from link to link, and is 0 outside links.
    void add(std::string_view text, size_t link) {
        const size_t before = prose_.size();
        prose_.add(text);
        if (prose_.size() > before && (needs_run_ || link != 0)) {
            count(before, link);
        }
    }

    // `id` is as the page has it, and must outlive this object.
    void add_anchor(std::string_view id, size_t at) { anchors_.push_back({at, box_, id}); }
    // Notes that the last text was that of the page's link with this index.
    void end_link(size_t index) { link_runs_.emplace_back(index, runs_.size() - 1); }
    // An image's description goes into the section "alt", or into the margin with its box.
    void add_description(std::string_view raw_value);

    // Adds the sections, blocks and anchors. Unless `divided`, all the text is body.
    void move_to(Content& content, bool divided);

private:
    struct Placed {
        size_t at;
        BoxId box;
        std::string_view raw_value;
    };
    class Divider;

    void end_run(size_t end);
    void count(size_t before, size_t link);

    Prose prose_;
    std::vector<Box> boxes_{1};
    std::vector<Run> runs_;
    size_t run_start_ = 0;
    size_t last_link_ = 0;
    BoxId box_ = 0;
    bool needs_run_ = true;
    bool unwanted_ = false;
    uint8_t heading_level_ = 0;
    std::vector<std::pair<size_t, size_t>> link_runs_;
    std::vector<Placed> anchors_;
    std::vector<Placed> descriptions_;
    std::vector<Placed> unwanted_descriptions_;
};

}  // namespace ds::html
