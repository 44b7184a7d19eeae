// Turns the elements of a page into the blocks, boxes and word breaks of its text.
#pragma once

#include "extract/html/elements.hpp"
#include "extract/html/html.hpp"
#include "extract/html/page_text.hpp"
#include "extract/html/selection.hpp"

namespace ds::html {

class Flow {
public:
    explicit Flow(const PageRules& rules) : content_(rules.content), ignored_(rules.ignored) {}

    PageText& text() { return text_; }

    // Returns the depth of the open element that this start tag ends, as <li> ends an li, or 0.
    size_t depth_ended_by(Element element) const;
    // Returns the depth of the open heading, or 0.
    size_t heading_depth() const { return heading_depth_; }

    // `depth` is the element's own, or 0 if it has no content. The tokenizer is at the start tag.
    void start(Element element, const Tokenizer& tag, size_t depth);
    // Handles an end tag, after which `depth` elements are open.
    void end(Element element, size_t depth) {
        close_down_to(depth);
        if (element.layout == Layout::phrase) {
            after_phrase_ = true;
            seam_ = element.role == Role::subscript ? Seam::doubtful : seam_;
        } else if (element.layout == Layout::block) {
            text_.prose().paragraph();
        } else if (element.layout != Layout::marker) {
            text_.prose().separate();
        }
    }

    // Ends the elements that are deeper than `depth`. `at_end` is true at the end of the page.
    void close_down_to(size_t depth, bool at_end = false) {
        while (!frames_.empty() && frames_.back().depth > depth) {
            close_frame(at_end);
        }
    }

    void add_text(std::string_view text, size_t link) {
        if (seam_ != Seam::none) {
            mend_seam(text);
        }
        after_phrase_ = false;
        text_.add(text, link);
    }

private:
    // An open block, or another open element that has a mark.
    struct Frame {
        size_t depth;
        Role role;
        bool unfolds;
        BoxId outer_box;
    };

    // What lies between two elements of one line that have no space between them.
    enum class Seam : uint8_t { none, doubtful, certain };

    struct Phrase {
        Role role = Role::plain;
        std::string_view classes;
        size_t start = 0;
    };

    Mark mark_of(Element element, const Traits& traits, const Hints& hints);
    void open_frame(Element element, const Tokenizer& tag, size_t depth, Mark mark,
                    const Hints& hints);
    void start_phrase(Element element, const Traits& traits);
    void open_block(Element element, const Tokenizer& tag, size_t depth);
    void close_frame(bool at_end);
    void note_id(Element element, const Traits& traits, const Tokenizer& tag);
    void mend_seam(std::string_view text);

    PageText text_;
    Selection content_;
    Selection ignored_;
    std::vector<Frame> frames_;
    size_t heading_depth_ = 0;
    size_t heading_start_ = 0;
    bool heading_has_id_ = false;
    size_t code_depth_ = 0;
    // The depth of the outermost nav or main element. Within it, unmarked elements need no boxes.
    size_t landmark_depth_ = 0;

    Phrase phrase_;              // the last that has started
    bool after_phrase_ = false;  // no text has come since a phrase ended
    Seam seam_ = Seam::none;
};

}  // namespace ds::html
